import pymupdf
import pytest

from documents.extraction.reading import read_document
from tests.pdfs import (
    ABSTRACT,
    BOTTOM,
    LEFT,
    RIGHT,
    TITLE,
    add_page,
    add_title_page,
    fill_with_prose,
    make_pdf,
    to_bytes,
    write,
)

DOI = "10.5555/Example.2024.017"
AFFILIATION = (
    "1 Department of Genetics, Example University; 2 Institute for Developmental Biology and School of Medicine, "
    "Example Hospital; 3 Laboratory of Imaging, Centre for the Study of Embryos, Faculty of Science, Example College"
)


def front_matter(pdf):
    document = read_document(to_bytes(pdf))
    return document.title, document.abstract, document.doi


def titled_page(pdf):
    page = add_page(pdf, DOI)
    return page, write(page, LEFT, RIGHT, 90, TITLE, size=18, face="hebo") + 15


def test_a_generated_article_is_read_back():
    document = read_document(make_pdf(title="β-catenin <b>and</b> Wnt signalling in the gut", doi=DOI))
    assert document.title == "β-catenin <b>and</b> Wnt signalling in the gut"
    assert (document.abstract, document.doi, document.problems) == (ABSTRACT, DOI, [])


def test_a_cover_sheet_is_passed_over():
    pdf = pymupdf.open()
    write(pdf.new_page(), LEFT, RIGHT, 60, "The Open Research Repository of Example University", size=22, face="hebo")
    add_title_page(pdf, doi=DOI)
    assert front_matter(pdf) == (TITLE, ABSTRACT, DOI)


def test_neither_a_masthead_nor_a_file_name_in_the_metadata_is_the_title():
    pdf = pymupdf.open()
    page, _ = titled_page(pdf)
    write(page, LEFT, RIGHT, 46, "The Journal of Limb and Digit Research", size=24, face="hebo")
    pdf.set_metadata({"title": "Microsoft Word - final revised manuscript v3.docx"})
    assert front_matter(pdf)[0] == TITLE


def test_a_line_of_keywords_is_not_a_title_of_its_size():
    pdf = pymupdf.open()
    page = add_page(pdf, DOI)
    write(page, LEFT, RIGHT, 90, "Hedgehog and digits", size=11)
    write(page, LEFT, RIGHT, 200, "Keywords: limb bud; digit identity; pattern formation; mouse embryo", size=11)
    fill_with_prose(page, LEFT, RIGHT, 260, BOTTOM)
    assert front_matter(pdf)[0] == "Hedgehog and digits"


def test_an_abstract_with_no_heading_follows_the_affiliations():
    pdf = pymupdf.open()
    page, y = titled_page(pdf)
    y = write(page, LEFT, RIGHT, y, AFFILIATION, size=9) + 15
    fill_with_prose(page, write(page, LEFT, RIGHT, y, ABSTRACT, face="hebo") + 25, BOTTOM)
    assert front_matter(pdf) == (TITLE, ABSTRACT, DOI)


def test_a_heading_in_the_margin():
    pdf = pymupdf.open()
    page, y = titled_page(pdf)
    write(page, LEFT, 140, y, "Abstract", face="hebo")
    fill_with_prose(page, write(page, 150, RIGHT, y, ABSTRACT, face="helv") + 25, BOTTOM)
    assert front_matter(pdf)[1] == ABSTRACT


def test_a_structured_abstract_runs_over_the_page_and_stops_at_the_keywords():
    pdf = pymupdf.open()
    page, _ = titled_page(pdf)
    y = write(page, LEFT, RIGHT, 690, "Abstract", size=12, face="hebo")
    write(page, LEFT, RIGHT, y + 4, ABSTRACT, lead="Background:", face="helv")
    page = add_page(pdf, DOI)
    y = write(page, LEFT, RIGHT, 60, "The gene is needed for the digits to form.", lead="Conclusions:", face="helv")
    y = write(page, LEFT, RIGHT, y, "limb, cartilage", lead="Keywords:", face="helv")
    fill_with_prose(page, y + 20, BOTTOM)
    assert front_matter(pdf)[1] == f"Background: {ABSTRACT} Conclusions: The gene is needed for the digits to form."


def test_the_introduction_is_not_taken_for_an_abstract():
    assert read_document(make_pdf(abstract="")).abstract == ""


@pytest.mark.parametrize("own", [DOI, ""])
def test_cited_dois_are_not_the_articles_own(own):
    pdf = pymupdf.open()
    page = add_title_page(pdf, doi=own)
    write(page, LEFT, RIGHT, 620, "Related article: doi:10.5555/another.1", size=8)
    write(page, LEFT, RIGHT, 650, "References", size=11, face="hebo")
    write(page, LEFT, RIGHT, 670, "1. An earlier study. https://doi.org/10.5555/cited.2", size=8)
    assert front_matter(pdf)[2] == own


def test_a_doi_broken_over_two_lines():
    pdf = pymupdf.open()
    page = add_title_page(pdf)
    page.insert_text((LEFT, 700), "Citation: Examples 12: e17. doi:10.5555/Example.\n2024.017.", fontsize=8)
    assert front_matter(pdf)[2] == DOI


@pytest.mark.parametrize("sentence", ["We counted in 2015 & 2016 at two sites.", "We used Stats © software for it."])
@pytest.mark.parametrize("notice", ["© 2020 The Authors.", "& 2020 The Authors."])
def test_only_a_copyright_notice_is_cut_from_an_abstract(sentence, notice):
    abstract = f"{sentence} {ABSTRACT}"
    assert read_document(make_pdf(abstract=f"{abstract} {notice}", figures=[])).abstract == abstract


def test_the_symbol_font_is_read_where_a_word_processor_hides_it_among_private_characters():
    pdf = pymupdf.open()
    page, _ = titled_page(pdf)
    page.insert_text((LEFT + pymupdf.Font("hebo").text_length(TITLE + " ", 18), 108), "b", fontname="symb", fontsize=18)
    [symbol] = [xref for xref, _, _, name, *_ in page.get_fonts() if name == "Symbol"]
    pdf.update_object(mapping := pdf.get_new_xref(), "<<>>")
    pdf.update_stream(mapping, b"1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfchar <62> <F062> endbfchar")
    pdf.xref_set_key(symbol, "ToUnicode", f"{mapping} 0 R")
    assert front_matter(pdf)[0] == f"{TITLE} β"
