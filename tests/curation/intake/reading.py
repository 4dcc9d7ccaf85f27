"""Short views of the database, for assertions."""


def counts(this_import):
    return {status: count for status, count in this_import.rows.counts().items() if count}


def decisions(topic, by="pmid"):
    return dict(topic.current_memberships.values_list(f"paper__{by}", "decision"))


def the_paper(topic):
    return topic.current_memberships.get().paper
