import pytest

from documents.identity.titles import agree, near_identical

TITLE = "Sox9 patterns the developing mouse limb bud through β-catenin"


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("SOX9 Patterns the Developing Mouse Limb Bud Through beta-Catenin.", True),
        ("Sox9 patterns the developing mouse limb bud", True),
        ("Research article: Sox9 patterns the developing mouse limb bud through β-catenin", True),
        ("Shh signals pattern the neural tube of the developing mouse", False),
        ("Limb bud", False),
        ("", False),
    ],
)
def test_a_title_confirms_a_match_despite_small_differences(other, expected):
    assert agree(TITLE, other) == agree(other, TITLE) == expected


def test_near_identical_titles_are_paired_but_not_notices_or_stock_titles():
    titles = {
        1: TITLE,
        2: TITLE.replace("patterns", "shapes"),
        3: f"Correction: {TITLE}",
        4: "Sox9 patterns the developing testis with Sry",
        5: "Editorial",
        6: "Editorial",
    }
    assert list(near_identical(titles)) == [(1, 2)]
