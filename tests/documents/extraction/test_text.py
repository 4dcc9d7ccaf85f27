import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from documents.extraction.text import clean, join_lines, vocabulary_of

VOCABULARY = vocabulary_of("The wild-type (expression), and dose of dependent cells.")


def test_ligatures_are_spelt_out_but_symbols_are_kept():
    assert clean("ﬂuorescence\0 in 5 µm²\u200b\n of\xa0tissue") == "fluorescence in 5 µm² of tissue"


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("expres-", "sion", "expression"),
        ("wild-", "type", "wild-type"),
        ("dose-", "dependent", "dose-dependent"),
        ("mesen-", "chyme", "mesenchyme"),
        ("mesen\xad", "chyme", "mesenchyme"),
        ("IL-", "6", "IL-6"),
        ("anti-", "Sox9", "anti-Sox9"),
        ("pre-", "and postnatal", "pre- and postnatal"),
        ("E10–", "E12", "E10–E12"),
        ("limb -", "and", "limb - and"),
    ],
)
def test_hyphens_at_the_end_of_a_line(first, second, joined):
    assert join_lines([first, second], VOCABULARY) == joined


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.text(st.characters() | st.sampled_from("-\xad \t\0(a"), max_size=8), max_size=5))
def test_any_lines_give_text_that_can_be_stored(lines):
    text = join_lines(lines, VOCABULARY)
    assert not any(unicodedata.category(character) in ("Cc", "Cs") for character in text)
    assert clean(text) == text
