import time
from argparse import ArgumentParser
from collections.abc import Callable
from datetime import date
from typing import Any

from django.core.management import CommandError

from documents.fetching.services import services
from documents.sources.articles import is_pdf
from documents.sources.services import europe_pmc, id_converter, pmc, pubmed, pubtator
from documents.sources.services.full_text import FullText
from documents.sources.services.transport import CouldNotAsk, Service
from jobs.command import DatabaseCommand

# An open-access article with a PDF and figures, which all five services hold.
KNOWN_PAPER = ("17375194", "PMC1817752", "10.1371/journal.pone.0000308")

Check = tuple[Service, str, Callable[[Service], object]]


class Command(DatabaseCommand):
    help = "Ask the outside services about a known paper in every way that Figtriage does, and say which ways work."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--paper", nargs=3, default=KNOWN_PAPER, metavar=("PMID", "PMCID", "DOI"), help="another open-access paper"
        )

    def handle(self, paper: tuple[str, str, str], **_: Any) -> None:
        pmid, pmcid, doi = paper
        checks = checks_for(pmid, pmcid.upper(), doi.lower())
        if failures := sum(not self.passes(*check, pmid) for check in checks):
            raise CommandError(f"{failures} of {len(checks)} checks failed.")

    def passes(self, service: Service, what: str, ask: Callable[[Service], object], pmid: str) -> bool:
        started = time.monotonic()
        try:
            failure = "" if ask(service) else f"It answers, but gives nothing usable for PMID {pmid}."
        except CouldNotAsk as error:
            failure = str(error)
        outcome = failure or f"{time.monotonic() - started:.1f} s."
        self.stdout.write(f"{'FAILED' if failure else 'ok':8}{service.name}, {what}: {outcome}")
        return not failure


def checks_for(pmid: str, pmcid: str, doi: str) -> list[Check]:
    outside, ever = services(), (date(1900, 1, 1), date.today())
    return [
        (outside.pubmed, "record", lambda one: any(found.title for found in pubmed.fetch(one, [pmid]).values())),
        (outside.pubmed, "search by DOI", lambda one: pubmed.fetch_by_doi(one, [doi])),
        (outside.pubmed, "search by date", lambda one: pubmed.search_entered(one, f"{pmid}[uid]", *ever).pmids),
        (outside.id_converter, "PMCID", lambda one: id_converter.convert(one, "pmcid", [pmcid])),
        (outside.id_converter, "DOI", lambda one: id_converter.convert(one, "doi", [doi])),
        (outside.pmc, "PDF", lambda one: (text := pmc.full_text(one, pmcid)) and is_pdf(text.pdf)),
        (outside.pmc, "JATS and images", lambda one: _has_images(pmc.full_text(one, pmcid, prefers_pdf=False))),
        (outside.europe_pmc, "search by PMID", lambda one: europe_pmc.fetch(one, "pmid", [pmid])),
        (outside.europe_pmc, "search by DOI", lambda one: europe_pmc.fetch(one, "doi", [doi])),
        (outside.europe_pmc, "JATS and images", lambda one: _has_images(europe_pmc.full_text(one, pmcid))),
        (outside.pubtator, "abstract", lambda one: pubtator.mentions_in(one, [pmid]).get(pmid)),
        (outside.pubtator, "full text", lambda one: pubtator.mentions_in(one, [pmid], full="true").get(pmid)),
    ]


def _has_images(text: FullText | None) -> bool:
    if text and text.failure:
        raise CouldNotAsk(text.failure)
    return bool(text and text.images)
