"""PubMed's own XML, as EFetch sends it and as some people save it."""

from collections.abc import Iterator

from lxml import etree

from documents.sources.content import text_at
from documents.sources.fields import record_from
from documents.sources.flags import flags_for
from documents.sources.markup import raise_superscripts
from documents.sources.records import Record, terms_in


def read_pubmed_xml(root: etree._Element) -> Iterator[Record]:
    raise_superscripts(root, ".//sup")
    for number, article in enumerate(root.iter("PubmedArticle", "PubmedBookArticle"), 1):
        record = record_from(_fields(article), f"record {number}")
        record.mesh = _terms(article, "*/MeshHeadingList/MeshHeading/DescriptorName")
        record.keywords = _terms(article, "*/KeywordList/Keyword")
        record.publication_types = _terms(article, "*/Article/PublicationTypeList/*", "BookDocument/PublicationType")
        record.flags = flags_for([*record.publication_types, *article.xpath("*/CommentsCorrectionsList/*/@RefType")])
        yield record


def _terms(article: etree._Element, *paths: str) -> list[str]:
    return terms_in(text_at(term, ".") for path in paths for term in article.iterfind(path))


def _fields(article: etree._Element) -> dict[str, str]:
    # Paths are exact, because the references of a paper carry identifiers too.
    citation = next(article.iterchildren("MedlineCitation", "BookDocument"), article)
    body = next(citation.iterchildren("Article"), citation)
    return {
        "pmid": text_at(citation, "PMID"),
        "pmcid": text_at(article, "*/ArticleIdList/ArticleId[@IdType='pmc']"),
        "doi": text_at(article, "*/ArticleIdList/ArticleId[@IdType='doi']", "*/Article/ELocationID[@EIdType='doi']"),
        "title": _title(body),
        "abstract": " ".join(map(_section, body.iterfind("Abstract/AbstractText"))),
        "authors": "; ".join(map(_author, body.iterfind("AuthorList/Author"))),
        "journal": text_at(body, "Journal/Title", "Book/BookTitle"),
        "year": text_at(
            body, "Journal/JournalIssue/PubDate/Year", "Journal/JournalIssue/PubDate/MedlineDate", "Book/PubDate/Year"
        ),
    }


def _title(body: etree._Element) -> str:
    title = text_at(body, "ArticleTitle")
    return title if title and title != "[Not Available]." else text_at(body, "VernacularTitle", "Book/BookTitle")


def _section(section: etree._Element) -> str:
    heading = section.get("Label", "UNLABELLED")
    return text_at(section, ".") if heading == "UNLABELLED" else f"{heading}: {text_at(section, '.')}"


def _author(author: etree._Element) -> str:
    return text_at(author, "CollectiveName") or f"{text_at(author, 'LastName')} {text_at(author, 'Initials')}".strip()
