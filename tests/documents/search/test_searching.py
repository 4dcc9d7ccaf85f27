"""These run on both databases, against the same expectations."""

import random

import pytest
from django.db import connection
from django.db.models import F
from hypothesis import given, settings
from hypothesis import strategies as st

from documents.models import Body, Paper
from documents.search.finding import Finder
from documents.search.indexing import complete_indexes
from documents.search.matching import matches
from documents.search.query import UnreadableQuery, parse
from documents.search.tables import PAPERS
from documents.summary import summarise
from tests.factories import add_body

PAPERS_BY_NAME = {
    "limb": {
        "title": "Shh in the limb bud",
        "abstract": "Mouse embryos were studied by in situ hybridization.",
        "authors": "Müller A",
        "mesh": ["Mice, Knockout"],
        "entities": [["Shh", "Gene"]],
        "body": {
            "Results > A new method": "TGF-β rose in Pax6⁺/⁻ eyes, with 10⁶ cells and Ca²⁺.",
            "Methods > Mice": "Shh^{tm1Amc} and Gt(ROSA)26Sor^{tm1(EYFP)Cos} mice were crossed.",
        },
    },
    "wing": {
        "title": "The wing of Drosophila",
        "publication_types": ["Comparative Study"],
        "abstract": "Embryonic discs were kept in vitro, not in situ. Hybridization failed in the limb.",
        "body": {"Materials and methods": "Flies came from Bloomington. Pax6-/- and Shhtm1Amc are not flies."},
    },
    "review": {"title": "The mouse limb: a review", "is_review": True, "keywords": ["bud"]},
}


@pytest.fixture
def papers(db):
    for name, fields in PAPERS_BY_NAME.items():
        paper = Paper.objects.create(journal=name, **{key: value for key, value in fields.items() if key != "body"})
        add_body(paper, fields.get("body", {}))


def found(text):
    return " ".join(
        sorted(Paper.objects.filter(matches(PAPERS, parse(text), F("pk"))).values_list("journal", flat=True))
    )


EXPECTED = {
    "bloomington": "wing",
    "the": "limb review wing",
    '"in situ"': "limb wing",
    "“limb buds”": "limb",
    '"studied by in situ"': "limb",
    '"kept in situ"': "",
    "limb NOT review": "limb wing",
    "limb -review -wing": "limb",
    "NOT mouse": "wing",
    '-"limb bud" limb': "review wing",
    "embry*": "limb wing",
    "hybridiz*": "limb wing",
    "embryonic*": "wing",
    '"by in situ hybridiz*"': "limb",
    '"limb bu*"': "limb",
    "(wing OR mouse) AND NOT(review OR shh[ti])": "wing",
    "wing OR mouse AND review": "review",
    "wing OR mouse review": "review wing",
    "wing or review": "review wing",
    "wing OR -limb": "wing",
    "limb[title]": "limb review",
    '(crossed OR "came from")[methods]': "limb wing",
    "eyes[methods]": "",
    "limb wing[ti]": "",
    "limb NOT mouse review": "limb wing",
    "limb -mouse hybridization": "wing",
    "-review mouse[species]": "limb",
    "comparative study[pt]": "wing",
    "limb NOT comparative study[pt]": "limb review",
    "crossed mouse[species]": "limb",
    "Mice, Knockout[Mesh:NoExp]": "limb",
    "muller[au]": "limb",
    '"Mice, Knockout"[MeSH Terms]': "limb",
    "mice[species] NOT review[pt]": "limb",
    "fly[species]": "wing",
    "shh[gene]": "limb",
    "TGF-beta": "limb",
    "Ca2+ 10^6": "limb",
    "106": "",
    "Shhᵗᵐ¹ᴬᵐᶜ": "limb wing",
    "Pax6+/-": "limb",
    "Pax6^{-/-}": "wing",
    "Gt(ROSA)26Sor<tm1(EYFP)Cos>": "limb",
    **dict.fromkeys(["Shh<tm1Amc>", "Shh^tm1Amc", "Shh<sup>tm1Amc</sup>", "Shhtm1Amc", "Shh^{tm1Amc}"], "limb wing"),
    **dict.fromkeys(["Shh tm1Amc", "tm1Amc"], "limb"),
    "Shh(tm1Amc)": "limb wing",
    "mouse[methods]": "limb",
    "mice[ti]": "review",
    '"the mice"': "review",
    "TGFβ": "limb",
    "Pax-6": "limb wing",
}


def test_searches(papers):
    assert {text: found(text) for text in EXPECTED} == EXPECTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(limb OR wing", "never closed"),
        ("limb)", "never opened"),
        ('"limb bud', "quotation mark"),
        ("limb AND", "need words"),
        ("OR limb", "need words"),
        ("limb NOT ()", "need words"),
        ("*ase", "star"),
        ("e*", "3 letters"),
        ("limb[figure]", "no part"),
        ('"limb bud"[tiab:~2]', "distance"),
        ("Limb Buds/embryology[mh]", "subheadings"),
        ("?!", "no word"),
        ("(" * 50 + "limb" + ")" * 50, "deep"),
        (" ".join(f"a{n}" for n in range(200)), "conditions"),
    ],
)
def test_a_query_that_cannot_be_read_says_why(text, cause):
    with pytest.raises(UnreadableQuery, match=cause):
        parse(text)


@pytest.mark.django_db
@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.sampled_from([*"()\"*-[]^<>{} \\'%:&|!¦é⁶β中½", "AND ", " OR ", "NOT ", "limb", "[ti]"]), max_size=9)
)
def test_whatever_is_typed_is_searched_or_refused(pieces):
    try:
        assert found("".join(pieces)) == ""
    except UnreadableQuery as error:
        assert error.message


def test_phrases_are_those_that_the_text_has_however_long_it_is(db):
    rng = random.Random(0)
    words = [f"w{n}" for n in range(40)]
    text = " ".join(rng.choices(words, k=20_000))
    add_body(Paper.objects.create(journal="long"), {"Results": text})
    phrases = [" ".join(rng.choices(words, k=3)) for _ in range(30)] + [" ".join(text.split()[-5:])]
    assert [bool(found(f'"{phrase}"')) for phrase in phrases] == [f" {phrase} " in f" {text} " for phrase in phrases]


def test_the_index_follows_a_paper_and_is_completed_if_it_lacks_one(papers):
    wing = Paper.objects.get(journal="wing")
    Body.objects.filter(pk=wing.body_id).delete()
    summarise(wing.pk)
    assert (found("bloomington"), found("wing")) == ("", "wing")
    connection.cursor().execute(f"DELETE FROM {PAPERS.table}")
    complete_indexes()
    assert found("limb") == "limb review wing"


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ('"limb bud" -the', "The <mark>limb buds</mark> &amp; Shh^{tm1Amc} limb flies"),
        ("Shh<tm1Amc> fly", "The limb buds &amp; <mark>Shh^{tm1Amc}</mark> limb <mark>flies</mark>"),
        ("fli* AND limb[title]", "The limb buds &amp; Shh^{tm1Amc} limb <mark>flies</mark>"),
    ],
)
def test_what_was_found_is_marked(text, marked):
    assert Finder(parse(text)).marked("The limb buds & Shh^{tm1Amc} limb flies", "abstract") == marked


@pytest.mark.parametrize("word", ["dying", "flies", "skies", "ability", "hoping"])
def test_a_word_whose_stem_is_spelled_otherwise_is_marked(word):
    assert Finder(parse(word)).marked(f"The {word}", "abstract") == f"The <mark>{word}</mark>"


def test_a_dash_between_spaces_excludes_nothing():
    assert parse("limb buds - a review") == parse("limb buds a review") != parse("limb buds -a review")


def test_markup_alone_is_no_word():
    with pytest.raises(UnreadableQuery, match="no word"):
        parse("limb <sup></sup>")
