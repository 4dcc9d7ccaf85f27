import pytest

from documents.extraction.panel_types import PANEL_TYPES
from documents.extraction.panels.wording import weigh_words
from documents.extraction.results import Panel


def weighed(caption, **chances):
    panel = Panel((0, 0, 9, 9), "", 0, caption=caption, chances=[chances.get(name, 0) for name in PANEL_TYPES])
    weigh_words(panel)
    return panel.type, panel.confidence


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("Transmission electron micrographs of flagella.", "other"),
        ("(A-D) SEMs of adult eyes.", "other"),
        ("Flagella, mean ± SEM of three.", "light_microscopy"),
        ("A stem cell in the system.", "light_microscopy"),
        ("H&E sections and TEM images.", "light_microscopy"),
        ("", "light_microscopy"),
    ],
)
def test_words_decide_where_the_image_leaves_doubt(caption, expected):
    assert weighed(caption, light_microscopy=0.7, other=0.3)[0] == expected


def test_the_chart_of_a_blot_stays_a_chart_but_is_less_sure():
    assert weighed("Quantification of western blots.", histogram=0.99, gel_blot=0.01) == ("histogram", 0.832)
