"""Formats that are not read. Each is refused once and by name, rather than searched for numbers."""

import re

from documents.sources.records import UnreadableFile

EXPORT_AGAIN = "Export the references as RIS or CSV."
SAVE_AS_SHEET = "Save it as XLSX or CSV."
PASTE = "Paste its PMIDs or DOIs, or export the references as RIS."

# The start of the file, what it is, and what to do.
BINARY = (
    (rb"\xd0\xcf\x11\xe0", "an old or password-protected Office file", SAVE_AS_SHEET),
    (rb"PK.{28}mimetypeapplication/vnd\.oasis\.opendocument\.spreadsheet", "an OpenDocument sheet", SAVE_AS_SHEET),
    (rb"PK.{28}mimetype", "an OpenDocument or EPUB file", PASTE),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF.{4}WEBP", "an image, not a PDF", "Add the paper's PDF."),
    (rb"SQLite format 3", "a database, such as an EndNote or Zotero library", EXPORT_AGAIN),
    (
        rb"Rar!\x1a|7z\xbc\xaf|BZh\d1AY|\xfd7zXZ|.{257}ustar",
        "an archive other than a zip",
        "Unpack it and add its files.",
    ),
    (rb"\{\\rtf", "an RTF document", PASTE),
)
OFFICE_PARTS = {"word/": ("a Word document", PASTE), "ppt/": ("a PowerPoint file", PASTE)}
XML_ROOTS = {
    "html": ("a web page", PASTE),
    "modsCollection": ("MODS XML", EXPORT_AGAIN),
    "RDF": ("RDF", EXPORT_AGAIN),
    "Sources": ("a Word bibliography", EXPORT_AGAIN),
    "Workbook": ("an Excel 2003 XML sheet", SAVE_AS_SHEET),
    "eSummaryResult": ("PubMed's summary XML", "Save the records in PubMed's own format."),
    "TEI": ("TEI XML", "Add the paper's PDF."),
}
TEXT = (
    (r"(?i)\A\s*(?:<!doctype html|<html)", "a web page"),
    (r"\AScopus\s+EXPORT DATE", "Scopus's plain text"),
    (r"^Record #\d+ of \d+\s+ID:", "the Cochrane Library's plain text"),
    (r"^RECORD 1\s+TITLE", "Embase's plain text"),
    (r"^<\d+>\s*$", "Ovid's text format"),
    (r"^ProQuest document ID:|^Document 1 of \d+", "ProQuest's text format"),
    (r'^\s*[\[{,]*\s*"[\w-]+": *["\[{\d]', "JSON with something else before it"),
    (r"^cff-version:", "a Citation File Format file"),
    (r"^references:\s+- ", "CSL YAML"),
    (r"\\(?:documentclass|begin\{thebibliography\}|bibitem)", "a LaTeX document"),
)
# Whatever its maker, an export names such fields at the start of its lines, and a list of papers does not.
FIELD_NAME = re.compile(
    r"^[ \t*#-]*(abstract|references?|cited references|affiliations?|author address|keywords|issn|AB|CR|KW"
    r"|accession(?: number)?)"
    r"(?:[ \t]*[:=]|[ \t*]*$)",
    re.IGNORECASE | re.MULTILINE,
)


def refusal(name: str, advice: str = EXPORT_AGAIN) -> UnreadableFile:
    return UnreadableFile(f"This is {name}, which is not read. {advice}")


def refusal_of_binary(data: bytes) -> UnreadableFile | None:
    return next((refusal(name, advice) for start, name, advice in BINARY if re.match(start, data, re.DOTALL)), None)


def refuse_office(parts: list[str]) -> None:
    for folder, (name, advice) in OFFICE_PARTS.items():
        if any(part.startswith(folder) for part in parts):
            raise refusal(name, advice)


def refusal_of_xml(root: str) -> UnreadableFile:
    return refusal(*XML_ROOTS.get(root, (f"XML of the kind “{root[:60]}”", EXPORT_AGAIN)))


def refuse_text(head: str) -> None:
    for sign, name in TEXT:
        if re.search(sign, head, re.MULTILINE):
            raise refusal(name)


def refuse_unknown_export(text: str) -> None:
    names = {name.lower() for name in FIELD_NAME.findall(text)}
    if names - {"references", "reference"}:
        raise refusal(f"an export in an unknown text format, with fields such as “{min(names)}”")
