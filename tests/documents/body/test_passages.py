import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from documents.body.citing import citing_passages
from documents.body.passages import passages, sentences


def section(text, **fields):
    return {"heading": "Results", "text": text, "page": 3, "page_turns": []} | fields


def test_a_passage_is_a_sentence_on_its_page():
    text = "Li et al. (2004) saw it in C. elegans (Fig. 2), e.g. Worms.¹² mRNA rose.\nIt fell."
    found = passages([section(text, page_turns=[[text.index("rose"), 5]])])
    assert [(one.text[:9], one.page) for one in found] == [("Li et al.", 3), ("mRNA rose", 3), ("It fell.", 5)]


@settings(derandomize=True, max_examples=60, database=None)
@given(st.lists(st.sampled_from(["Ab.", "c", "Fig.", "(D)", " ", "x" * 400]), max_size=20).map(" ".join))
def test_sentences_lose_nothing(text):
    found = list(sentences(text))
    assert " ".join(sentence for _, sentence in found) == text
    assert all(text.startswith(sentence, start) for start, sentence in found)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("It rose (Fig. 2A, B and 3C).", "2, 3"),
        ("Figures 1–3 show it, as does FIG 5b.", "1, 2, 3, 5"),
        ("In Figure 2, 40 cells and in Fig. 4, 12% rose.", "2, 4"),
        ("See Supplementary Fig. 2, Fig. S3 and S4 Fig.", "S2, S3, S4"),
        ("See Figure 1—figure supplement 2A.", "1—figure supplement 2"),
        ("We configure 2 of them.", ""),
    ],
)
def test_the_figures_that_a_sentence_cites(text, names):
    assert ", ".join(citing_passages([section(text)])).replace("Figure ", "") == names
