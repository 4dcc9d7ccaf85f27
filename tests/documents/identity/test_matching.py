import pytest

from documents.identity.matching import plainly_differ
from documents.identity.titles import is_printed
from documents.sources.records import Record

TITLE = "TGF-β signalling patterns the developing mouse limb bud"


@pytest.mark.parametrize(
    ("other", "differs"),
    [
        ("TGF-beta Signaling Patterns the Developing Mouse Limb Bud.", False),
        (f"{TITLE}: a study of three litters", False),
        ("TGF-β signalling patterns the developing mou", False),
        ("RETRACTED: TGF-β signalling patterns the developing mouse limb bud", False),
        ("[A growth factor shapes the arms of mice].", False),
        ("Smith et al. 2020", False),
        ("smith.pdf", False),
        ("", False),
        ("TGF-β signalling patterns the developing chick limb bud", True),
        ("Editorial", True),
        ("A survey of nurses about night shifts", True),
    ],
)
def test_which_titles_under_one_doi_are_two_papers(other, differs):
    one, two = Record(title=TITLE), Record(title=other)
    assert plainly_differ(one, two) == plainly_differ(two, one) == differs


def test_abstracts_tell_where_titles_do_not_but_a_stock_phrase_is_no_abstract():
    abstract = "We mapped its expression in embryos of five stages, and found it first in the core of the bud."
    assert not plainly_differ(Record(title=TITLE, abstract=abstract), Record(title="Limbs", abstract=abstract))
    assert plainly_differ(Record(title=TITLE, abstract=abstract), Record(title=f"{TITLE} II", abstract="Rats ran."))
    assert plainly_differ(
        *(Record(title=title, abstract="No abstract is available here.") for title in (TITLE, "Rats"))
    )


def test_a_title_is_found_on_a_page_however_it_is_broken():
    assert is_printed(TITLE, "ARTICLE TGF-β signal- ling patterns the DEVELOPING mouse limb bud1 Ann Lee")
    assert not is_printed(TITLE, "Sox9 patterns the developing mouse kidney. The limb bud needs TGF-β signalling.")
