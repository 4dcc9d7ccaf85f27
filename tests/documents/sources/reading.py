from documents.sources.files import read_contents
from documents.sources.reading import EVERY_SHEET, read
from documents.sources.sheets.labelling import Choices


def reading_of(given, label_column="", **choices):
    data = given.encode() if isinstance(given, str) else given
    return read(read_contents(data), {EVERY_SHEET: Choices(label_column, **choices)})


def read_records(given, label_column="", **choices):
    return reading_of(given, label_column, **choices).records
