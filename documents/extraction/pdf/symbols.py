"""Typesetters' symbol fonts that pass their signs off as letters and digits, so that "50 μm" reads "50 mm"."""

import functools

GREEK = dict(zip("abdgkmD", "αβδγκμΔ", strict=True))
# Word processors store the Symbol font's signs among private characters, at U+F000 plus their code in the font.
SYMBOL = {
    chr(0xF000 + code): sign
    for code, sign in zip(
        b"abcdefghiklmnpqrstuwxyzDFGLPQSWY-+<=>\xa2\xa3\xae\xb0\xb1\xb3\xb4",
        "αβχδεφγηικλμνπθρστυωξψζΔΦΓΛΠΘΣΩΨ−+<=>′≤→°±≥×",
        strict=True,
    )
}
# By the end of the font's name, since a subset's has a prefix.
MEANINGS = {
    "AdvEls-ent4": {"o": "<", "4": ">"},
    "AdvEls-ent8": {"7": "±"},
    "AdvP3D3256": {"6": "±"},
    "AdvP3EAA99": GREEK,
    "AdvP44E6F4": {"u": "°"},
    "AdvP4C4E74": {"¼": "=", "þ": "+", "ð": "(", "Þ": ")", "½": "[", "0": "′"},
    "AdvP697C": GREEK,
    "AdvP7DA6": GREEK | {"f": "φ", "x": "χ", ".": ">", ",": "<", "2": "−", "9": "′"},
    "AdvPi1": {"6": "×"},
    "AdvPSMP13": {"a": "α", "b": "β", "c": "γ", "j": "κ", "l": "μ"},
    "AdvTir_symb": {"9": "×"},
    "Symbol": SYMBOL,
    "SymbolMT": SYMBOL,
}


@functools.lru_cache
def true_signs(font: str) -> dict[int, str]:
    """A table for `str.translate`, which is empty for an honest font."""
    return next((str.maketrans(signs) for name, signs in MEANINGS.items() if font.endswith(name)), {})
