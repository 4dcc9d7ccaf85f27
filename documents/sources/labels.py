"""The words in which people write decisions."""

import re
from unicodedata import normalize

RELEVANT, IRRELEVANT, MAYBE = "relevant", "irrelevant", "maybe"

# Answers take their meaning from the column's heading: "yes" under "Exclude" is irrelevant.
ANSWERS = dict.fromkeys(("1", "yes", "y", "true"), True) | dict.fromkeys(("0", "no", "n", "false"), False)
VERDICTS = (
    dict.fromkeys((RELEVANT, "include", "included", "i", "keep", "positive", "pos", "accept", "accepted"), RELEVANT)
    | dict.fromkeys((IRRELEVANT, "not relevant", "exclude", "excluded", "e", "discard", "discarded"), IRRELEVANT)
    | dict.fromkeys(("negative", "neg", "reject", "rejected"), IRRELEVANT)
    | dict.fromkeys((MAYBE, "unsure", "uncertain"), MAYBE)
)
RAYYAN_NOTE = re.compile(r"RAYYAN-INCLUSION: \{([^}]{0,2000})\}")


def _word(label: str) -> str:
    return re.sub(r"[.,]0+$", "", normalize("NFKC", label).strip().lower()).replace("_", " ").strip("?.'")


def decision_for(label: str, heading: str = "") -> str:
    """The decision that a label stands for, or "" for an empty or unknown one."""
    word = _word(label)
    if word not in ANSWERS:
        return VERDICTS.get(word, "")
    asks_to_exclude = VERDICTS.get(_word(heading)) == IRRELEVANT
    return RELEVANT if ANSWERS[word] != asks_to_exclude else IRRELEVANT


def label_problem(label: str) -> str:
    if not label.strip() or decision_for(label):
        return ""
    return f"Unknown label “{label[:60]}”: use 1/0, yes/no, include/exclude, keep/discard or relevant/irrelevant."


def rayyan_decision(note: str) -> str:
    """What the reviewers in a Rayyan export decided, if they agree."""
    found = RAYYAN_NOTE.search(note)
    decisions = {decision_for(word) for word in re.findall(r'=>\s*"(\w+)"', found[1])} if found else set()
    return decisions.pop() if len(decisions) == 1 else ""
