"""Superscripts in plain text: "10⁶" and "Pax6⁺/⁻" where Unicode has the characters, and "Shh^{tm1Amc}" otherwise."""

import re

SIGNS, RAISED_SIGNS = "0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
RAISE = str.maketrans(SIGNS + "−–‐", RAISED_SIGNS + "⁻⁻⁻")
LOWER = str.maketrans(RAISED_SIGNS, SIGNS[:-1] + "−")
NUMERIC = re.compile(r"[0-9+−–‐-]+(?:[,/] ?[0-9+−–‐-]+)*")
SUPERSCRIPT = re.compile(rf"\^\{{(?P<braced>[^{{}}]*)\}}|[{RAISED_SIGNS}]+(?:[,/][{RAISED_SIGNS}]+)*")


def raised(text: str) -> str:
    """`text` as a superscript. Stars, daggers and trade marks already sit high, and stay as they are."""
    core = text.strip()
    if NUMERIC.fullmatch(core):
        return text.replace(core, core.replace(" ", "").translate(RAISE))
    if any(map(str.isalnum, core)):
        return text.replace(core, "^{" + flattened(core).replace("{", "(").replace("}", ")") + "}")
    return text


def content(superscript: re.Match[str]) -> str:
    """What a match of SUPERSCRIPT says, in ordinary characters."""
    return superscript[0].translate(LOWER) if superscript["braced"] is None else superscript["braced"]


def flattened(text: str) -> str:
    """As if it were all on the line: "Shhtm1Amc"."""
    return SUPERSCRIPT.sub(content, text)
