import numpy as np
import pytest

from documents.extraction.images import encode
from documents.extraction.reading import read_document

ARTICLE = """<!DOCTYPE article PUBLIC "-//NLM//DTD JATS//EN" "JATS-archivearticle1.dtd">
<article xmlns:xlink="http://www.w3.org/1999/xlink"><front><article-meta>
<article-id pub-id-type="pmid">1</article-id><article-id pub-id-type="doi">10.5555/example.1</article-id>
<title-group><article-title><italic>Sox9</italic> and &beta;-catenin</article-title></title-group>
<abstract abstract-type="graphical"><p>A picture.</p></abstract>
<abstract><title>Abstract</title><sec><title>Aim</title><p>Find Ca<sup>2+</sup> in 5 µm.</p></sec></abstract>
</article-meta></front><body>
<fig><label>Fig. 1.</label><caption><title>Limbs.</title><p>At E12.5.</p><p><bold>DOI:</bold> 10.5555/x</p></caption>
<graphic xlink:href="example.0001.g001"/></fig>
<fig><label>Fig. 2.</label><caption><p>Digits.</p></caption><graphic xlink:href="two.tif"/></fig>
</body><sub-article><body><fig><label>Author response image 1.</label></fig></body></sub-article></article>"""


def picture(width):
    return encode(np.zeros((20, width, 3), np.uint8))


@pytest.mark.parametrize(
    "data",
    [
        ARTICLE.encode(),
        ARTICLE.encode("utf-8-sig"),
        ARTICLE.encode("utf-16"),
        b'\n<?xml version="1.0" encoding="ISO-8859-1"?>' + ARTICLE.encode("latin-1"),
        (ARTICLE.replace("<article ", "<pmc-articleset><article ") + "</pmc-articleset>").encode(),
    ],
    ids=["plain", "marked", "utf-16", "latin-1", "wrapped"],
)
def test_an_article_gives_its_text_and_captions(data):
    document = read_document(data)
    assert (document.title, document.doi) == ("Sox9 and β-catenin", "10.5555/example.1")
    assert (document.abstract, document.problems) == ("Aim Find Ca²⁺ in 5 µm.", [])
    assert [(f.label, f.caption) for f in document.figures] == [("Fig. 1", "Limbs. At E12.5."), ("Fig. 2", "Digits.")]


def test_images_are_matched_whatever_their_suffix_and_thumbnails_come_last():
    beside = {"example.0001.g001.jpg": picture(50), "example.0001.g001.gif": picture(5), "TWO.PNG": picture(70)}
    assert [figure.width for figure in read_document(ARTICLE.encode(), beside).figures] == [50, 70]


def test_a_bad_image_costs_only_that_image():
    document = read_document(ARTICLE.encode(), {"example.0001.g001.jpg": b"<html>", "two.jpg": picture(70)})
    assert [(figure.caption, figure.width) for figure in document.figures] == [("Limbs. At E12.5.", 0), ("Digits.", 70)]
    assert [problem.name for problem in document.problems] == ["unreadable_image"]


def test_a_file_cut_short_keeps_its_beginning():
    document = read_document(ARTICLE[: ARTICLE.index("<fig><label>Fig. 2")].encode())
    assert (len(document.figures), [problem.name for problem in document.problems]) == (1, ["damaged"])


def test_entities_cannot_pull_in_other_files(tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    declared = ARTICLE.replace('.dtd">', f'.dtd" [<!ENTITY other SYSTEM "{other.as_uri()}">]>')
    assert read_document(declared.replace("&beta;", "&other;").encode()).title == "Sox9 and -catenin"


def test_the_body_keeps_its_order_its_tables_and_its_superscripts():
    article = """<article><front><article-meta/></front><body><p>Opening.</p>
    <sec><label>2</label><title>Methods</title><p>First.<fig><caption><p>A caption.</p></caption></fig></p>
      <table-wrap><label>Table 1.</label>
        <table><tr><td>w<sup>1118</sup></td><td>Bloomington</td></tr></table></table-wrap>
      <sec><title>Mice</title>
        <p><italic>Shh<sup>tm1Amc</sup></italic> and Pax6<sup>+/&#x2212;</sup>.</p><p>More.</p></sec>
    </sec></body><back><ack><title>Thanks</title><p>To all.</p></ack><ref-list><ref>Smith 2004</ref></ref-list></back>
    <sub-article><body><p>A review.</p></body></sub-article></article>"""
    assert [(section.heading, section.text) for section in read_document(article.encode()).sections] == [
        ("", "Opening."),
        ("Methods", "First."),
        ("Methods > Table 1", "w¹¹¹⁸ Bloomington"),
        ("Methods > Mice", "Shh^{tm1Amc} and Pax6⁺/⁻.\nMore."),
        ("Thanks", "To all."),
    ]
