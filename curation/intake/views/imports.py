"""The "Add papers" box, and each import's report."""

from typing import Any, cast

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from classification.models import Topic, Verdict
from classification.topics.access import topic_view
from curation.intake.imports import preview, report
from curation.intake.imports.importing import start_import
from curation.intake.imports.retrying import retry_import
from curation.intake.imports.sources import resume_source
from curation.intake.imports.undoing import undo_import
from curation.intake.models import Import, Source, Status
from curation.visibility import imports_seen_by, other_topics
from jobs.on_call import expect_files

IMPORTS_A_PAGE = 10
ROWS_A_PAGE = 100


class AddForm(forms.Form):
    text = forms.CharField(
        label="PMIDs, PMCIDs, DOIs or their links",
        required=False,
        widget=forms.Textarea({"rows": 6, "placeholder": "27934886, PMC7026692\nhttps://doi.org/10.7554/eLife.80092"}),
    )
    label = forms.ChoiceField(
        label="Add them as",
        required=False,
        choices=[("", "Undecided"), (Verdict.RELEVANT, "All relevant"), (Verdict.IRRELEVANT, "All irrelevant")],
    )
    also_to = forms.ModelMultipleChoiceField(
        Topic.objects.none(), label="Also add them to", required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, *args: Any, other_topics: QuerySet[Topic], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        cast(forms.ModelMultipleChoiceField, self.fields["also_to"]).queryset = other_topics


def _import(request: HttpRequest, topic: Topic, import_id: int) -> Import:
    return get_object_or_404(imports_seen_by(topic, request.user), pk=import_id)


@topic_view("curator")
def add_papers(request: HttpRequest, topic: Topic) -> HttpResponse:
    form = AddForm(request.POST or None, other_topics=other_topics(topic, request.user))
    if form.is_valid():
        files = request.FILES.getlist("files")
        if files or form.cleaned_data["text"]:
            this_import = start_import(topic, request.user.pk, files=files, preview=True, **form.cleaned_data)
            return redirect("intake:import", topic.pk, this_import.pk)
        form.add_error("text", "Paste some identifiers, or choose files.")
    expect_files()
    earlier = imports_seen_by(topic, request.user).select_related("user").order_by("-pk")
    page = Paginator(earlier, IMPORTS_A_PAGE).get_page(request.GET.get("page"))
    imports = [(this_import, this_import.rows.counts()) for this_import in page]
    return render(request, "intake/add.html", {"topic": topic, "form": form, "page": page, "imports": imports})


@topic_view("curator")
def import_report(request: HttpRequest, topic: Topic, import_id: int) -> HttpResponse:
    this_import, status = _import(request, topic, import_id), request.GET.get("status", "")
    others = report.others_seen_by(this_import, request.user)
    sources = Source.objects.filter(in_import__in=[this_import, *others])
    is_finished = report.is_finished(this_import) and not sources.filter(state__in=Source.UNREAD).exists()
    counts = this_import.rows.counts()
    rows = report.rows_of(this_import, status).prefetch_related("paper__files", "paper__lookups", "paper__abandoned")
    paginator = Paginator(rows, ROWS_A_PAGE)
    paginator.count = counts.get(status, sum(counts.values()))
    page = paginator.get_page(request.GET.get("page"))
    context = {
        "topic": topic,
        "import": this_import,
        "is_finished": is_finished,
        "warning": report.mismatch_warning(this_import) if is_finished else "",
        "still_to_come": report.still_to_come(this_import) if is_finished and not this_import.undone_at else "",
        "status": status,
        "total": sum(counts.values()),
        "settled": sum(counts.values()) - counts[Status.WORKING],
        "counts": counts,
        "tabs": [(value, name, counts[value]) for value, name in Status.choices],
        "unread": sources.filter(state__in=Source.UNREAD),
        "previews": sources.filter(state=Source.State.PREVIEW).select_related("in_import__topic").order_by("pk"),
        "meanings": preview.MEANINGS,
        "remarks": report.remarks_of(this_import),
        "others": others,
        "page": page,
        "rows": [(row, Status(row.status).label, report.activity(row.paper) if row.paper else "") for row in page],
        "may_undo": this_import.may_be_undone_by(request.user),
    }
    return render(request, "intake/report.html" if "HX-Request" in request.headers else "intake/import.html", context)


@require_POST
@topic_view("curator")
def confirm_columns(request: HttpRequest, topic: Topic, source_id: int) -> HttpResponse:
    source = get_object_or_404(Source, pk=source_id, in_import__in=imports_seen_by(topic, request.user))
    try:
        resume_source(source, preview.choices_in(request.POST, source.preview))
    except ValidationError as error:
        messages.error(request, error.message)
    return redirect("intake:import", topic.pk, source.in_import_id)


@require_POST
@topic_view("curator")
def retry(request: HttpRequest, topic: Topic, import_id: int) -> HttpResponse:
    retry_import(_import(request, topic, import_id))
    return redirect("intake:import", topic.pk, import_id)


@require_POST
@topic_view("curator")
def undo(request: HttpRequest, topic: Topic, import_id: int) -> HttpResponse:
    undo_import(_import(request, topic, import_id), request.user)
    messages.success(request, "The import is being undone. Its papers can be brought back from “Removed”.")
    return redirect("intake:import", topic.pk, import_id)
