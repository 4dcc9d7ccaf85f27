"""People's names, which every tool lists and spells in its own way."""

import re

# PubMed's "Griffin DK" and Embase's "McNamara M.E.", either of which may end in "Jr" or "3rd".
SURNAME_AND_INITIALS = re.compile(
    r"(?P<surname>[^,]*?[^\s,]) (?P<initials>(?:[^\W\d_]\.?-?){1,4})(?P<suffix> (?:Jr|Sr|\d\w\w))?"
)
INITIALS = re.compile(r"(?:[A-Z][. -]*){1,4}")
GROUP = re.compile(
    r"\b(?:consorti|group|team|network|committee|collabor|investigator|societ|project|initiative|alliance|association"
    r"|institut|organi[sz]ation|program|study|cent(?:er|re)\b)",
    re.IGNORECASE,
)
MAX_NAME_WORDS = 4


def names_in(authors: str) -> list[str]:
    if not (separator := re.search(r"[;|]", authors) or (not GROUP.search(authors) and re.search(" and ", authors))):
        parts = authors.split(", ")
        if len(parts) > 2 and len(parts) % 2 == 0 and all(map(INITIALS.fullmatch, parts[1::2])):  # Cochrane's
            return list(map(", ".join, zip(parts[::2], parts[1::2], strict=True)))
        is_list = len(parts) > 1 and all(" " in part for part in parts) and (len(parts) > 2 or all(map(_parted, parts)))
        return [name for name in map(str.strip, parts if is_list else [authors]) if name]
    return [name for name in map(str.strip, authors.split(separator[0])) if name]


def surname_first(name: str) -> str:
    """ "Surname, I." Reference managers take a name without a comma for a group's."""
    if "," in name or GROUP.search(name):
        return name
    if found := _parted(name):
        initials = "".join(f"{letter}." for letter in found["initials"] if letter.isalpha())
        return f"{found['surname']}, {initials}{',' + found['suffix'] if found['suffix'] else ''}"
    words = name.split()
    if not 1 < len(words) <= MAX_NAME_WORDS:
        return name
    start = next((index for index, word in enumerate(words) if index and word.islower()), -1)  # "van", "de la"
    return f"{' '.join(words[start:])}, {' '.join(words[:start])}"


def _parted(name: str) -> re.Match[str] | None:
    found = SURNAME_AND_INITIALS.fullmatch(name.rstrip("."))
    return found if found and found["initials"].isupper() else None
