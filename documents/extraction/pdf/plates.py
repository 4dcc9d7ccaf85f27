"""A manuscript lists its legends, and then shows its figures on plates of their own, in the same order."""

from documents.extraction.pdf.lettering import printed_letters
from documents.extraction.pdf.pictures import Picture


def by_figure(plates: list[Picture]) -> list[list[Picture]]:
    """A plate whose panel letters go on from those of the plate before it is more of the same figure."""
    figures: list[list[Picture]] = []
    before: set[str] = set()
    for plate in plates:
        own = {letter[0][0] for letter in printed_letters(plate)}
        if own and before and "a" not in map(str.lower, own) and chr(ord(min(own)) - 1) in before:
            figures[-1].append(plate)
        else:
            figures.append([plate])
        before = own
    return figures
