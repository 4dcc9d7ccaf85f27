"""The outside services, at the configured addresses and within their rate limits."""

import time
from datetime import timedelta
from functools import cache, partial
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from documents.fetching.models import Turn
from documents.sources.services.transport import Service

# Requests a second. NCBI does not say whether its services share their allowance, so here they do.
NCBI_RATE, NCBI_RATE_WITH_KEY, OTHER_RATE = 3, 10, 5
# Requests that leave evenly spaced do not arrive so.
RATE_MARGIN = 0.85


class Services(NamedTuple):
    pubmed: Service
    id_converter: Service
    pmc: Service
    europe_pmc: Service
    pubtator: Service


def wait_for_turn(service: str, rate: float) -> None:
    """Book the service's next free moment, and sleep until then. Never call this inside a transaction."""
    with transaction.atomic():
        turn, _ = Turn.objects.select_for_update().get_or_create(service=service)
        ours = max(turn.free_at, timezone.now())
        turn.free_at = ours + timedelta(seconds=1 / (rate * RATE_MARGIN))
        turn.save()
    time.sleep(max((ours - timezone.now()).total_seconds(), 0))


@cache
def services() -> Services:
    urls, key = settings.SERVICE_URLS, settings.NCBI_API_KEY
    identity = {"tool": "figtriage"} | ({"email": settings.CONTACT_EMAIL} if settings.CONTACT_EMAIL else {})
    ncbi_turn = partial(wait_for_turn, "ncbi", NCBI_RATE)
    pubmed_turn = partial(wait_for_turn, "ncbi", NCBI_RATE_WITH_KEY) if key else ncbi_turn
    return Services(
        pubmed=Service("PubMed", urls["EUTILS"], pubmed_turn, identity | ({"api_key": key} if key else {})),
        id_converter=Service("PMC's ID converter", urls["IDCONV"], ncbi_turn, identity),
        pmc=Service("PMC", urls["PMC"], partial(wait_for_turn, "pmc", OTHER_RATE)),
        europe_pmc=Service("Europe PMC", urls["EUROPEPMC"], partial(wait_for_turn, "europe_pmc", OTHER_RATE)),
        pubtator=Service("PubTator", urls["PUBTATOR"], ncbi_turn),
    )
