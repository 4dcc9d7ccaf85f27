"""Full text from PMC's open bucket."""

import hashlib
from dataclasses import dataclass
from urllib.parse import quote

from documents.sources.services.full_text import FullText, figure_files
from documents.sources.services.transport import CouldNotAsk, Reply, Service

SOURCE = "PMC"


@dataclass
class Version:
    number: int
    is_manuscript: bool
    licence: str
    pdf_url: str
    xml_url: str
    media_urls: list[str]


def full_text(service: Service, pmcid: str, prefers_pdf: bool = True) -> FullText | None:
    """The PDF, or else the JATS with whatever figure images there are. None if the bucket lacks the article."""
    version = best_version(service, pmcid)
    if version is None or not (version.pdf_url or version.xml_url):
        return None
    if version.pdf_url and (prefers_pdf or not version.xml_url):
        return FullText(SOURCE, version.licence, pdf=_download(service, version.pdf_url))
    text = FullText(SOURCE, version.licence, jats=_download(service, version.xml_url))
    media = {_key(url).rpartition("/")[2]: url for url in version.media_urls}
    aside = service.aside()
    for name in figure_files(text.jats, media):
        try:
            text.images[name] = _download(aside, media[name])
        except CouldNotAsk as error:
            text.failure = str(error)
    return text


def best_version(service: Service, pmcid: str) -> Version | None:
    """The publisher's version before the author's manuscript, then the latest."""
    listing = {"list-type": "2", "prefix": f"{pmcid}.", "delimiter": "/"}
    folders = service.ask("", _read_folders, False, **listing)
    versions = [service.ask(f"{quote(folder)}/{quote(folder)}.json", _read_version) for folder in folders]
    return max(versions, key=lambda version: (not version.is_manuscript, version.number), default=None)


def _read_folders(reply: Reply) -> list[str]:
    return [prefix.text.rstrip("/") for prefix in reply.xml("ListBucketResult").iterfind("{*}CommonPrefixes/{*}Prefix")]


def _read_version(reply: Reply) -> Version:
    facts = reply.json()
    return Version(
        number=int(facts["version"]),
        is_manuscript=bool(facts.get("is_manuscript")),
        licence=facts.get("license_code") or "",
        pdf_url=facts.get("pdf_url") or "",
        xml_url=facts.get("xml_url") or "",
        media_urls=facts.get("media_urls") or [],
    )


def _key(url: str) -> str:
    """Only the key is taken from an address, so that downloads never leave the configured bucket."""
    return url.removeprefix("s3://").partition("/")[2].partition("?md5=")[0]


def _download(service: Service, url: str) -> bytes:
    expected = url.partition("?md5=")[2]

    def read(reply: Reply) -> bytes:
        if reply.status != 200:
            raise ValueError("the listed file is missing")
        if expected and hashlib.md5(reply.body, usedforsecurity=False).hexdigest() != expected:
            raise CouldNotAsk("A file from PMC arrived damaged.", attempts=3)
        return reply.body

    return service.ask(quote(_key(url)), read)
