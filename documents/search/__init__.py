"""Search of papers and captions.

Words are split and stemmed here, and the databases only look them up, so both find the same papers.

    query      reads what was typed
    words      turns text, and a query's terms, into words
    indexing   keeps the indexes, whose tables are in `sqlite` and `postgresql`
    matching   turns a query into a condition on rows
    finding    finds a query's terms in a text that is at hand
"""
