"""Other ways in which papers write what was typed, and which stemming does not bring together."""

import re

IRREGULAR_PLURALS = {
    "mouse": "mice", "louse": "lice", "goose": "geese", "calf": "calves", "leaf": "leaves", "tooth": "teeth",
    "foot": "feet", "child": "children", "woman": "women", "fungus": "fungi", "locus": "loci", "nucleus": "nuclei",
    "nucleolus": "nucleoli", "stimulus": "stimuli", "villus": "villi", "alveolus": "alveoli", "bronchus": "bronchi",
    "glomerulus": "glomeruli", "uterus": "uteri", "genus": "genera", "bacterium": "bacteria", "cilium": "cilia",
    "flagellum": "flagella", "epithelium": "epithelia", "primordium": "primordia", "septum": "septa", "serum": "sera",
    "atrium": "atria", "ovum": "ova", "mitochondrion": "mitochondria", "ganglion": "ganglia", "taxon": "taxa",
    "spermatozoon": "spermatozoa", "stoma": "stomata", "testis": "testes", "axis": "axes", "analysis": "analyses",
    "diagnosis": "diagnoses", "metastasis": "metastases", "mitosis": "mitoses", "cortex": "cortices",
    "matrix": "matrices", "helix": "helices", "phalanx": "phalanges",
}  # fmt: skip
OTHER_NUMBER = IRREGULAR_PLURALS | {plural: singular for singular, plural in IRREGULAR_PLURALS.items()}
# A symbol and its number or Greek letter, as in IL6, TGFβ1 or NFκB. One letter is too little: p53 is not "p 53".
SYMBOL = re.compile(r"([a-z]{2,}?)((?:alpha|beta|gamma|delta|epsilon|kappa)[a-z]?\d*|\d+[a-z]?)")


def in_the_other_number(words: list[str]) -> list[list[str]]:
    *first, last = words
    return [[*first, OTHER_NUMBER[last]]] if last in OTHER_NUMBER else []


def hyphenated_otherwise(words: list[str]) -> list[list[str]]:
    """Of one typed word: IL-6 is also IL6, and the reverse. But 1-2 is not 12."""
    if len(words) == 1:
        return [list(symbol.groups())] if (symbol := SYMBOL.fullmatch(words[0])) else []
    return [] if re.search(r"\d \d", " ".join(words)) else [["".join(words)]]
