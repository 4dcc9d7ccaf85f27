"""Short views of the database, for assertions."""


def counts(batch):
    return {status: count for status, count in batch.rows.counts().items() if count}


def decisions(topic, by="pmid"):
    return dict(topic.papers.values_list(f"paper__{by}", "decision"))


def the_paper(topic):
    return topic.papers.get().paper
