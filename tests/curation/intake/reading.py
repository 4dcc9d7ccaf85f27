"""Short views of the database, for assertions."""


def counts(this_import):
    return {status: count for status, count in this_import.rows.counts().items() if count}


def decisions(topic, by="pmid"):
    return dict(topic.papers.values_list(f"paper__{by}", "decision"))


def the_paper(topic):
    return topic.papers.get().paper
