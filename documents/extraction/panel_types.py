"""The panel taxonomy of Li et al. (2021), and the Figure-words made from it."""

from collections.abc import Iterable

FIGURE_WORD_TYPES = (
    "histogram",
    "line_chart",
    "other_diagram",
    "macromolecule_sequence",
    "3d_structure",
    "fluorescence_microscopy",
    "light_microscopy",
    "whole_mount",
    "gel_blot",
    "plate",
    "other",
)
RESIDUAL = "separation_residual"
PANEL_TYPES = (*FIGURE_WORD_TYPES, RESIDUAL)

# As Li et al. name them, for programs and files.
TYPE_NAMES = {name: name.replace("_", " ").capitalize() for name in PANEL_TYPES} | {
    "3d_structure": "3D structure",
    "gel_blot": "Gel or blot",
}
# As curators name them, for pages.
PLAIN_NAMES = TYPE_NAMES | {
    "histogram": "Bar chart",
    "other_diagram": "Diagram or other chart",
    "macromolecule_sequence": "Sequence",
    RESIDUAL: "Not a panel",
}


def figure_word(panel_types: Iterable[str]) -> str:
    """Eleven bits, one for each type that the figure holds."""
    present = set(panel_types)
    return "".join("1" if name in present else "0" for name in FIGURE_WORD_TYPES)


def types_in(word: str) -> list[str]:
    return [name for name, bit in zip(FIGURE_WORD_TYPES, word, strict=False) if bit == "1"]
