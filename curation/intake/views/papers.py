"""What a curator can do to one paper. Each goes back to the page that it was asked from."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from classification.models import Topic
from classification.topics.access import topic_view
from curation.intake import removing
from curation.intake.attaching import attach, set_removed
from curation.intake.imports.retrying import retry_papers
from curation.intake.merging import duplicates, merges, succession
from curation.intake.models import Merge
from documents.models import Paper, PaperFile
from documents.sources.records import UnreadableFile


def paper_in(topic: Topic, paper_id: int) -> Paper:
    return get_object_or_404(topic.current_memberships, paper=paper_id).paper


def _back(request: HttpRequest, topic: Topic, message: str, level: int = messages.SUCCESS) -> HttpResponse:
    messages.add_message(request, level, message)
    before = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(before, {request.get_host()})
    return redirect(before) if is_ours else redirect("intake:attention", topic.pk)


@require_POST
@topic_view("curator")
def attach_file(request: HttpRequest, topic: Topic, paper_id: int) -> HttpResponse:
    paper, upload = paper_in(topic, paper_id), request.FILES.get("file")
    if upload is None:
        return _back(request, topic, "Choose a PDF to attach.", messages.ERROR)
    try:
        attach(paper, str(upload), upload, is_supplement="supplement" in request.POST)
    except UnreadableFile as error:
        return _back(request, topic, str(error), messages.ERROR)
    return _back(request, topic, f"“{upload.name}” is attached, and its figures are being read.")


@require_POST
@topic_view("curator")
def change_file(request: HttpRequest, topic: Topic, file_id: int, removed: bool) -> HttpResponse:
    file = get_object_or_404(PaperFile, pk=file_id, paper__memberships__topic=topic)
    set_removed(file, removed, request.user)
    return _back(request, topic, f"“{file.name}” is {'removed' if removed else 'back'}.")


@require_POST
@topic_view("curator")
def retry_paper(request: HttpRequest, topic: Topic, paper_id: int) -> HttpResponse:
    retry_papers(Paper.objects.filter(pk=paper_in(topic, paper_id).pk))
    return _back(request, topic, "It is being tried again.")


@require_POST
@topic_view("curator")
def retry_all(request: HttpRequest, topic: Topic) -> HttpResponse:
    retry_papers(Paper.objects.filter(pk__in=topic.current_memberships.values("paper"), state=Paper.State.ATTENTION))
    return _back(request, topic, "They are being tried again.")


@require_POST
@topic_view("curator")
def remove_paper(request: HttpRequest, topic: Topic, paper_id: int) -> HttpResponse:
    membership = get_object_or_404(topic.current_memberships, paper=paper_id)
    removing.remove_from_topic(topic, [paper_id], request.user.pk)
    messages.success(request, f"“{membership.paper}” is out of this topic. Its decisions are kept.")
    return redirect("intake:removed", topic.pk)


@require_POST
@topic_view("curator")
def bring_back(request: HttpRequest, topic: Topic, paper_id: int) -> HttpResponse:
    membership = get_object_or_404(removing.removed_papers(topic), paper=paper_id)
    removing.bring_back(membership, request.user.pk)
    return _back(request, topic, f"“{membership.paper}” is back.")


@require_POST
@topic_view("curator")
def merge(request: HttpRequest, topic: Topic, paper_id: int, other_id: int) -> HttpResponse:
    try:
        merges.merge(paper_in(topic, paper_id).pk, paper_in(topic, other_id).pk, request.user)
    except merges.CannotMerge as error:
        return _back(request, topic, str(error), messages.ERROR)
    return _back(request, topic, "They are now one paper, with the decisions of both.")


@require_POST
@topic_view("curator")
def replace_pmid(request: HttpRequest, topic: Topic, paper_id: int) -> HttpResponse:
    try:
        succession.replace_retired_pmid(paper_in(topic, paper_id).pk, request.user)
    except merges.CannotMerge as error:
        return _back(request, topic, str(error), messages.ERROR)
    messages.success(request, "The retired PMID is gone from the paper, though a sheet that has it will still find it.")
    return redirect("intake:attention", topic.pk)


@require_POST
@topic_view("curator")
def tell_apart(request: HttpRequest, topic: Topic, paper_id: int, other_id: int) -> HttpResponse:
    duplicates.tell_apart(paper_in(topic, paper_id).pk, paper_in(topic, other_id).pk)
    return _back(request, topic, "They will not be offered again.")


@require_POST
@topic_view("curator")
def undo_merge(request: HttpRequest, topic: Topic, merge_id: int) -> HttpResponse:
    try:
        merges.undo_merge(get_object_or_404(Merge, pk=merge_id, kept__memberships__topic=topic), request.user)
    except merges.CannotMerge as error:
        return _back(request, topic, str(error), messages.ERROR)
    messages.success(request, "They are two papers again.")
    return redirect("intake:duplicates", topic.pk)
