from documents.sources.files import read_contents, records_in


def read_records(data, label_column=""):
    return records_in(read_contents(data), label_column)
