import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from documents.extraction.pdf.labels import cited_but_missing, parse_label


@pytest.mark.parametrize(
    ("printed", "name"),
    [
        ("Figure 2. Text", "Figure 2"),
        ("FIG.12 Text", "Figure 12"),
        ("F I G U R E 3 Text", "Figure 3"),
        ("Figure-4: Text", "Figure 4"),
        ("Figs 5A to C: Text", "Figure 5"),
        ("◂Fig. 6 Text", "Figure 6"),
        ("Figure 3.2 Text", "Figure 3.2"),
        ("Figure. Text", "Figure 1"),
        ("Extended Data Fig. 1 | Text", "Extended Data Figure 1"),
        ("Supplemental Figure S2: Text", "Figure S2"),
        ("S3 Fig. Text", "Figure S3"),
        ("Figure 1—figure supplement 2. Text", "Figure 1—figure supplement 2"),
        ("Scheme 1. Text", "Scheme 1"),
        ("Table IV. Text", ""),
    ],
)
def test_labels_have_one_name_however_they_are_printed(printed, name):
    label = parse_label(printed)
    assert (label.name, label.rest) == (name, "Text")


@pytest.mark.parametrize("text", ["Figure legends", "Fighting 2 infections", "(Figure 2).", "figure. The", "Tablets 3"])
def test_other_text_is_no_label(text):
    assert parse_label(text) is None


@settings(derandomize=True, max_examples=100)
@given(st.integers(1, 999), st.text(max_size=30))
def test_what_follows_a_label_is_kept(number, text):
    label = parse_label(f"Figure {number}. A{text}")
    assert (label.name, label.rest) == (f"Figure {number}", f"A{text}")


def test_only_the_articles_own_figures_count_as_missing():
    text = "See Fig. 1, Figure 2B, Supplementary Fig. 3 and Figure 7 of an earlier paper."
    assert cited_but_missing(text, {"Figure 1"}) == ["Figure 2"]
