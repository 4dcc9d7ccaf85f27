"""Whether the number that a database gave a record is a PMID. Another database's would be some other paper's PMID."""

import re

PUBMED = re.compile(r"pubmed|medline|\bnlm\b|\b(?:cmedm|mdc|mnh)\b", re.IGNORECASE)  # the last are EBSCO's codes for it
# These name MEDLINE as their source, but number its records themselves.
RENUMBERS = re.compile(r"embase|proquest|scopus|cochrane", re.IGNORECASE)
COULD_BE_PMID = re.compile(r"[1-9]\d{0,7}")
MARKED_PMID = re.compile(r"(?:MEDLINE:|NLM)(\d+)")  # Web of Science and CINAHL


def accession_fields(number: str, database: str, is_from_pubmed: bool = False) -> dict[str, str]:
    """The fields of `record_from`. A number whose database is not named is a guess, which a title must confirm."""
    if marked := MARKED_PMID.fullmatch(number):
        return {"pmid": marked[1]}
    if not COULD_BE_PMID.fullmatch(number) or RENUMBERS.search(database):
        return {}
    if PUBMED.search(database) or (is_from_pubmed and not database):
        return {"pmid": number}
    return {} if database else {"guessed_pmid": number}


def second_custom_field(value: str, source: str) -> str:
    """EndNote keeps a PMCID there, or a conference's year, and Scopus a PMID. A bare number could be any of them."""
    if not value.isdecimal():
        return value
    return value if "scopus" in source.lower() and len(value) > len("2019") else ""
