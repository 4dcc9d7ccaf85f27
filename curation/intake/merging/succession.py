"""Giving a paper the PMID that has replaced its retired one. Two PMIDs are never taken for one paper unasked."""

from classification.models import Person
from curation.intake.merging.merges import CannotMerge, merge
from documents.fetching import schedule
from documents.fetching.models import Lookup
from documents.fetching.tasks import start_lookups
from documents.identity.models import Alias
from documents.locks import changing_identities, lock_papers
from documents.models import Paper
from documents.pipeline import update_states


def replace_retired_pmid(paper_id: int, user: Person) -> None:
    """Without a successor the paper is left with no PMID. The old one still finds it, in a sheet or a paste."""
    with changing_identities():
        lookup = Lookup.objects.filter(paper=paper_id, state=Lookup.State.RETIRED).select_related("paper").first()
        if lookup is None:
            raise CannotMerge("This paper's PMID is not retired, or has been replaced already.")
        Lookup.objects.filter(pk=lookup.pk).delete()
        if holder := Paper.objects.filter(pmid=lookup.successor).first():
            merge(holder.pk, paper_id, user)
            return
        lock_papers([paper_id])
        Alias.objects.get_or_create(key=f"pmid:{lookup.paper.pmid}", defaults={"paper_id": paper_id})
        Paper.objects.filter(pk=paper_id).update(pmid=lookup.successor or None)
        if lookup.successor:
            schedule.want(Lookup.Want.RECORD, [paper_id], awaited=True)
        update_states([paper_id])
        start_lookups()
