"""Papers that people, or people and the model, disagree about, for an admin to settle."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from classification.access import topic_view
from classification.deciding import in_force
from classification.models import Decision, Topic, Verdict
from curation.listing.ranking import Papers, rows, seen_by
from curation.progress.sample import FIRM
from curation.review.actions import decide_paper

PAPERS_A_PAGE = 40
CONFIDENT_SCORE = 0.8  # the model gives four to one that the paper is relevant


def against_the_model(topic: Topic) -> Papers:
    """Relevant papers below the cut-off, and irrelevant ones that the model is confident of."""
    if topic.cutoff is None:
        return seen_by(topic).none()
    missed = Q(decision=Verdict.RELEVANT, score__lt=topic.cutoff)
    doubted = Q(decision=Verdict.IRRELEVANT, score__gte=max(CONFIDENT_SCORE, topic.cutoff))
    settled = Decision.objects.filter(membership=OuterRef("pk"), settles=True, undone_by=None)
    return seen_by(topic).filter(missed | doubted).exclude(Exists(settled))


@topic_view("admin")
def disagreements(request: HttpRequest, topic: Topic) -> HttpResponse:
    kinds = {"people": topic.papers.filter(disputed=True), "model": against_the_model(topic)}
    ids = {
        kind: list(papers.order_by("-decision", "pk").values_list("pk", flat=True)) for kind, papers in kinds.items()
    }
    kind = "model" if request.GET.get("with") == "model" else "people"
    page = Paginator(ids[kind], PAPERS_A_PAGE).get_page(request.GET.get("page"))
    found = rows(seen_by(topic), list(page), Prefetch("decisions", Decision.objects.select_related("user")))
    context = {"topic": topic, "kind": kind, "ids": ids, "page": page, "may_decide": not topic.archived}
    context["rows"] = [(row, in_force(row.decisions.all())) for row in found]
    return render(request, "curation/disagreements.html", context)


@topic_view("admin")
@require_POST
def settle(request: HttpRequest, topic: Topic, paper_id: int) -> HttpResponse:
    membership, verdict = get_object_or_404(topic.papers, paper=paper_id), request.POST.get("verdict", "")
    if verdict not in FIRM:
        raise BadRequest("Settle a paper as relevant or irrelevant.")
    decide_paper(topic, membership, request.user, verdict, settles=True)
    messages.success(request, f"Settled as {verdict}: {membership.paper}")
    return redirect(f"{reverse('disagreements', args=[topic.pk])}?{request.GET.urlencode()}")
