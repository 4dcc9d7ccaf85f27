import time
from collections.abc import Callable
from typing import Any

from django.core.management import CommandError

from documents.fetching.services import services
from documents.sources.services import europe_pmc, id_converter, pmc, pubmed, pubtator
from documents.sources.services.transport import CouldNotAsk, Service
from jobs.command import DatabaseCommand

# An article that all five services hold.
PMID, PMCID = "20516115", "PMC3040717"


class Command(DatabaseCommand):
    help = "Ask each outside service about a known paper, and say which of them answer."

    def handle(self, **_: Any) -> None:
        outside = services()
        checks: list[tuple[Service, str, Callable[[Service], object]]] = [
            (outside.pubmed, "records", lambda service: pubmed.fetch(service, [PMID])),
            (outside.pubmed, "search", lambda service: pubmed.search(service, f"{PMID}[uid]").pmids),
            (outside.id_converter, "identifiers", lambda service: id_converter.convert(service, "pmcid", [PMCID])),
            (outside.pmc, "full text", lambda service: pmc.full_text(service, PMCID)),
            (outside.europe_pmc, "search", lambda service: europe_pmc.fetch(service, "pmid", [PMID])),
            (outside.pubtator, "entities", lambda service: pubtator.entities(service, [PMID])),
        ]
        if failures := sum(not self.passes(*check) for check in checks):
            raise CommandError(f"{failures} of {len(checks)} checks failed.")

    def passes(self, service: Service, what: str, ask: Callable[[Service], object]) -> bool:
        started = time.monotonic()
        try:
            remark = "" if ask(service) else f" It answers, but does not have PMID {PMID}."
        except CouldNotAsk as error:
            self.stdout.write(f"FAILED  {service.name}, {what}: {error}")
            return False
        self.stdout.write(f"ok      {service.name}, {what}: {time.monotonic() - started:.1f} s.{remark}")
        return True
