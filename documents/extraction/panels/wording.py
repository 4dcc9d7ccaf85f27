"""A panel's own words as evidence for its type. They decide only where the image leaves doubt."""

import re

import numpy as np

from documents.extraction.panel_types import PANEL_TYPES
from documents.extraction.results import Panel

NAMED_ODDS = 20  # how many times likelier a named type becomes; from 40 on, words overrule plain images

# Abbreviations count only in capitals, and "SEM" is more often a standard error than a microscope.
NAMES = {
    "histogram": r"bar (?:graph|chart|plot)|histogram",
    "line_chart": r"curves?\b|time[- ]course|kaplan|line (?:graph|chart|plot)",
    "other_diagram": r"schemat|diagram|cartoon|(?:scatter|box|dot|violin|volcano)[- ]?plot|heat ?map|umap|t-?sne\b"
    r"|phylogen|dendrogram|flow ?chart|workflow",
    "macromolecule_sequence": r"alignment|(?:acid|nucleotide|protein|dna|rna) sequences?\b|sequence logo|sanger"
    r"|electropherogram",
    "3d_structure": r"crystal structure|ribbon|superimposition|superposition|homology model|(?-i:PDB)|docking"
    r"|surface representation|predicted structure|three-dimensional structure|3d structure",
    "fluorescence_microscopy": r"fluorescen|confocal|(?-i:DAPI|FISH)|hoechst|phalloidin",
    "light_microscopy": r"(?-i:H ?& ?E|\bIHC|\bDIC)\b|ha?ematoxylin|histolog|histopath|immunohistochem|toluidine"
    r"|trichrome|giemsa|nissl|phase[- ]contrast|bright[- ]?field|light micro",
    "whole_mount": r"whole[- ]mount|(?:lateral|dorsal|ventral) views?|embryos\b|larvae\b|seedlings",
    "gel_blot": r"blot|\bgels?\b|(?-i:PAGE|EMSA)|electrophore[st]|autoradiogra",
    "plate": r"colon(?:y|ies)\b|\bagar\b|serial(?:ly)? dilut|spotted|spot (?:assay|test)|two-hybrid|petri"
    r"|zones? of inhibition|inhibition zone|plaque assay",
    "other": r"electron[- ]micro|(?-i:TEM|\bEMs?\b(?! (?:map|densit|struct))|\bMRI|\bCT (?:scan|imag))"
    r"|(?-i:SEM)\)?s? (?:imag|micro|photo|view|analys)|(?-i:SEMs) of|ultrastruct"
    r"|(?<!auto)radiograph|tomogra|ultrasound",
}
PATTERNS = [re.compile(NAMES.get(name, "(?!)"), re.IGNORECASE) for name in PANEL_TYPES]


def weigh_words(panel: Panel) -> None:
    """Sets its type and confidence from its chances and its caption."""
    odds = [NAMED_ODDS if pattern.search(panel.caption) else 1 for pattern in PATTERNS]
    panel.type, panel.confidence = likeliest(np.multiply(panel.chances, odds))


def likeliest(odds: np.ndarray) -> tuple[str, float]:
    """A type, and the confidence in it."""
    return PANEL_TYPES[odds.argmax()], round(float(odds.max() / odds.sum()), 3)
