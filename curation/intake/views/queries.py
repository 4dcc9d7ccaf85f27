"""An admin's saved PubMed queries."""

from typing import cast

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from classification.models import Topic
from classification.topics.access import topic_view
from curation.intake.models import SavedQuery
from curation.intake.queries import latest_runs, run_query, run_soon, save_query
from curation.visibility import other_topics


class QueryForm(forms.ModelForm):
    class Meta:
        model = SavedQuery
        fields = ["term", "since", "every_days", "active", "also_to"]
        widgets = {
            "also_to": forms.CheckboxSelectMultiple,
            "term": forms.Textarea({"rows": 3, "placeholder": "mice[mh] AND (embryo OR embryonic) NOT review[pt]"}),
            "since": forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
        }


@topic_view("admin")
def saved_queries(request: HttpRequest, topic: Topic, query_id: int | None = None) -> HttpResponse:
    query = get_object_or_404(topic.saved_queries, pk=query_id) if query_id else SavedQuery(topic=topic)
    form = QueryForm(request.POST or None, instance=query)
    if others := other_topics(topic, request.user):
        cast(forms.ModelMultipleChoiceField, form.fields["also_to"]).queryset = others
    else:
        del form.fields["also_to"]
    if form.is_valid():
        save_query(query, form.cleaned_data.get("also_to"))
        return redirect("intake:queries", topic.pk)
    queries = [
        (one, run_query.jobs(one.pk).unfinished().exists(), latest_runs(one))
        for one in topic.saved_queries.order_by("pk")
    ]
    context = {
        "topic": topic,
        "form": form,
        "queries": queries,
        "any_running": any(running for _, running, _ in queries),
    }
    return render(request, "intake/queries.html", context)


@require_POST
@topic_view("admin")
def run_now(request: HttpRequest, topic: Topic, query_id: int) -> HttpResponse:
    run_soon(get_object_or_404(topic.saved_queries, pk=query_id))
    return redirect("intake:queries", topic.pk)


@require_POST
@topic_view("admin")
def delete(request: HttpRequest, topic: Topic, query_id: int) -> HttpResponse:
    get_object_or_404(topic.saved_queries, pk=query_id).delete()
    messages.success(request, "The query is deleted. The papers that it found stay.")
    return redirect("intake:queries", topic.pk)
