"""The words in which people and screening tools write decisions."""

import re
from unicodedata import normalize

DECISIONS = RELEVANT, IRRELEVANT, MAYBE = "relevant", "irrelevant", "maybe"
UNDECIDED = ""

# Answers take their meaning from the column's heading: "yes" under "Exclude" is irrelevant.
ANSWERS = dict.fromkeys(("1", "yes", "y", "true"), True) | dict.fromkeys(("0", "no", "n", "false"), False)
SIGNS = {"positive": True, "pos": True, "negative": False, "neg": False}
VERDICTS = (
    dict.fromkeys((RELEVANT, "include", "included", "i", "keep", "accept", "accepted"), RELEVANT)
    | dict.fromkeys((IRRELEVANT, "not relevant", "exclude", "excluded", "e", "discard", "discarded"), IRRELEVANT)
    | dict.fromkeys(("reject", "rejected"), IRRELEVANT)
    | dict.fromkeys((MAYBE, "unsure", "uncertain", "disputed"), MAYBE)
    | dict.fromkeys(("", "undecided", "unlabelled", "unlabeled", "not seen"), UNDECIDED)
)

# A heading's sense is certain only if each of its words is known. No list could hold all the ways to say "exclude".
ASKS_TO_INCLUDE = {"include", "included", "inclusion", "relevant", "relevance", "keep", "accept", "accepted"}
ASKS_TO_INCLUDE |= {"select", "selected", "eligible", "curatable"}
ASKS_TO_EXCLUDE = {"exclude", "excluded", "irrelevant", "discard", "discarded", "reject", "rejected", "ineligible"}
NAMES_THE_LABEL = {"label", "labels", "class", "classification", "decision", "decisions", "verdict"}
SAYS_NOTHING = {"is", "to", "be", "it", "this", "paper", "article", "flag", "final", "true", "triage", "screening"}
SAYS_NOTHING |= {"title", "abstract", "asreview", "pred", "predicted"}
ANSWER_HINT = re.compile(r"\b(?:y(?:es)? ?(?:/|or) ?no?|1 ?/ ?0|0 ?/ ?1|true ?/ ?false)\b")

RAYYAN_NOTE = re.compile(r"RAYYAN-INCLUSION: \{([^}]{0,2000})\}")
ASREVIEW_NOTE = re.compile(r"\bASReview_(relevant|irrelevant|not_seen)\b")


def word_of(label: str) -> str:
    """The same for every spelling: "Not_Routed " and "not routed", or "1.0" and "1". But "no?" is not "no"."""
    text = " ".join(normalize("NFKC", label).replace("_", " ").replace("−", "-").lower().split())
    word = re.sub(r"[.,]0+$", "", text).strip(".'") or text
    return word.strip("?") if VERDICTS.get(word.strip("?")) == MAYBE else word


def meaning_of(word: str, yes_includes: bool | None = True) -> str | None:
    """The decision that a word stands for, which may be UNDECIDED, or None if that is not known."""
    if word in SIGNS:  # on their own they are labels, but under "Exclude" answers
        return RELEVANT if SIGNS[word] == (yes_includes is not False) else IRRELEVANT
    if word not in ANSWERS:
        return VERDICTS.get(word)
    return None if yes_includes is None else RELEVANT if ANSWERS[word] == yes_includes else IRRELEVANT


def decision_for(label: str) -> str:
    """The decision that a label stands for, or "" for an empty or unknown one."""
    return meaning_of(word_of(label)) or UNDECIDED


def yes_includes(heading: str) -> bool | None:
    """Whether "yes" under this heading means relevant. None unless that is certain."""
    spaced = re.sub(r"_|(?<=[a-z])(?=[A-Z][a-z])", " ", normalize("NFKC", heading))
    text = ANSWER_HINT.sub(" ", spaced.lower())
    words = set(re.findall(r"[^\s?:.()\[\]-]+", re.sub(r"\bno[nt][ -]?relevant", IRRELEVANT, text))) - SAYS_NOTHING
    if words and words <= ASKS_TO_INCLUDE | NAMES_THE_LABEL:
        return True
    return False if words and words <= ASKS_TO_EXCLUDE | NAMES_THE_LABEL else None


def label_problem(label: str) -> str:
    if meaning_of(word_of(label)) is not None:
        return ""
    return f"Unknown label “{label[:60]}”: use 1/0, yes/no, include/exclude, keep/discard or relevant/irrelevant."


def decisions_noted(notes: str) -> list[str]:
    """What Rayyan's reviewers decided, if they agree, and what was decided in ASReview."""
    found = RAYYAN_NOTE.search(notes)
    votes = {decision_for(word) for word in re.findall(r'=>\s*"(\w+)"', found[1])} if found else set()
    return [*(votes if len(votes) == 1 else ()), *map(decision_for, ASREVIEW_NOTE.findall(notes))]


def asreview_note(decision: str) -> str:
    return f"ASReview_{decision}" if decision in (RELEVANT, IRRELEVANT) else ""
