import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classification.ranking.explaining import Term
from curation.review.highlighting import Highlighter


def marks(marked):
    return re.findall(r'<mark(?: class="(\w+)")?[^>]*>(.*?)</mark>', marked)


def test_terms_are_marked_as_whole_words_by_the_sign_of_their_weight():
    terms = [Term("limb bud", 1.0, "abstract", ("limb-bud",)), Term("rat", -0.5, "abstract", ("rat",))]
    assert marks(Highlighter(terms, "")("The rat limb-bud ratio")) == [("against", "rat"), ("for", "limb-bud")]


def test_the_teams_words_ignore_case_and_take_a_star():
    marked = Highlighter([], "embry*\r\nin situ, (E9.5\n*\n")("Embryos (E9.5), IN  SITU, not E905")
    assert [text for _, text in marks(marked)] == ["Embryos", "(E9.5", "IN  SITU"]


@settings(derandomize=True, deadline=None)
@given(st.text('<>&"a bmrk*'), st.text("<>&a b*(\\\n"))
def test_text_stays_text(text, words):
    unmarked = re.sub("</?mark>", "", Highlighter([], words)(text))
    assert "<" not in unmarked
    assert html.unescape(unmarked) == text


def test_the_teams_words_win_over_a_longer_term_of_the_models():
    term = Term("mouse embryos", 1.0, "abstract", ("mouse embryos",))
    assert Highlighter([term], "embry*")("mouse embryos¹²") == "mouse <mark>embryos</mark><sup>12</sup>"


@pytest.mark.parametrize("typed", ["Shh<tm1Amc>, pax6-/-", "Shhtm1Amc, -/-", "Shh<sup>tm1Amc</sup>, Pax6⁻/⁻"])
def test_the_teams_symbols_are_marked_however_they_were_typed(typed):
    marked = Highlighter([], typed)("Shh^{tm1Amc} and Pax6⁻/⁻, not Shh^{tm2Amc} or Pax6⁺/⁻")
    assert [text for _, text in marks(marked)] == ["Shh<sup>tm1Amc</sup>", "Pax6<sup>−/−</sup>"]
