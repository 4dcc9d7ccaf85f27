"""Papers that people, or people and the model, disagree about, for an admin to settle."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from classification.models import FIRM, Decision, Topic
from classification.ranking.second_guessing import doubted
from classification.topics.access import topic_view
from classification.topics.deciding import in_force
from curation.listing.ranking import rows
from curation.review.actions import decide_paper

PAPERS_A_PAGE = 40


@topic_view("admin")
def disagreements(request: HttpRequest, topic: Topic) -> HttpResponse:
    disputed, scores = topic.current_memberships.filter(disputed=True).order_by("pk"), doubted(topic)
    ids = {"people": list(disputed.values_list("pk", flat=True)), "model": list(scores)}
    kind = "model" if request.GET.get("with") == "model" else "people"
    page = Paginator(ids[kind], PAPERS_A_PAGE).get_page(request.GET.get("page"))
    found = rows(topic, request.user, list(page), Prefetch("decisions", Decision.objects.select_related("user")))
    context = {"topic": topic, "kind": kind, "ids": ids, "page": page, "may_decide": not topic.archived}
    context["rows"] = [(row, scores.get(row.pk, row.score), in_force(row.decisions.all())) for row in found]
    return render(request, "curation/disagreements.html", context)


@topic_view("admin")
@require_POST
def settle(request: HttpRequest, topic: Topic, paper_id: int) -> HttpResponse:
    verdict = request.POST.get("verdict", "")
    if verdict not in FIRM:
        raise BadRequest("Settle a paper as relevant or irrelevant.")
    messages.success(request, decide_paper(topic, paper_id, request.user, verdict, settles=True).summary)
    if "on_its_page" in request.POST:
        return redirect("topic-paper", topic.pk, paper_id)
    return redirect(f"{reverse('disagreements', args=[topic.pk])}?{request.GET.urlencode()}")
