"""Creating and editing topics."""

from typing import Any, cast

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from classification.lifecycle.refitting import ask_for_refit
from classification.models import Topic
from classification.ranking.scoring import ask_for_scores
from classification.topics.access import topic_view
from curation.routing.following import catch_up, check_following
from curation.routing.stages import carry_papers_over, checked_reasons, checked_stages
from curation.sampling.price import prices
from curation.sampling.sorting import ask_for_sorting

LATER = (
    "sets_aside_by_itself",
    "rejection_reasons",
    "stages",
    "takes_referrals",
)  # a new topic has no need of them yet


def unused_name(name: str, topic: Topic | None) -> str:
    if Topic.objects.named(name) not in (None, topic):
        raise forms.ValidationError("Another topic has this name.")
    return name


class TopicForm(forms.ModelForm):
    target_recall = forms.FloatField(
        label="Target recall, in %",
        min_value=50,
        max_value=99.9,
        help_text="The share of relevant papers that should be read.",
    )

    class Meta:
        model = Topic
        fields = [
            "name",
            "description",
            "team",
            "target_recall",
            "is_collection",
            "sets_aside_by_itself",
            "highlight_words",
            *LATER,
            "follows",
            "follows_accepted",
            "blind",
            "archived",
        ]
        widgets = {
            "description": forms.Textarea({"rows": 3, "placeholder": "Gene expression in the developing mouse embryo"}),
            "highlight_words": forms.Textarea({"rows": 3}),
            "rejection_reasons": forms.Textarea({"rows": 2}),
            "stages": forms.Textarea({"rows": 3}),
            "team": forms.CheckboxSelectMultiple,
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["target_recall"] = round(self.instance.target_recall * 100, 4)
        self.fields["stages"].required = False
        if self.instance.pk and (costs := prices(self.instance)):
            self.fields["target_recall"].help_text += f" What you would read, at {costs}."
        if not self.instance.pk:
            self.fields["description"].required = True
            for name in (*LATER, "archived"):
                del self.fields[name]

        others = Topic.objects.exclude(pk=self.instance.pk)
        if others.exists():
            cast(forms.ModelChoiceField, self.fields["follows"]).queryset = others
        else:
            for name in ("follows", "follows_accepted", "takes_referrals"):
                self.fields.pop(name, None)

    def clean_follows_accepted(self) -> bool:
        if {"follows", "follows_accepted"} & set(self.changed_data):
            check_following(self.instance, self.cleaned_data.get("follows"), self.cleaned_data["follows_accepted"])
        return self.cleaned_data["follows_accepted"]

    def clean_target_recall(self) -> float:
        return round(self.cleaned_data["target_recall"] / 100, 6)

    def clean_stages(self) -> str:
        return checked_stages(self.cleaned_data["stages"] or self.instance.stages, self.instance)

    def clean_rejection_reasons(self) -> str:
        return checked_reasons(self.cleaned_data["rejection_reasons"])

    def clean_name(self) -> str:
        return unused_name(self.cleaned_data["name"], self.instance)


@transaction.atomic
def update_topic(topic: Topic, changes: dict[str, Any]) -> None:
    """Writes only these fields, since a worker may be changing the topic's model."""
    fields = {name: value for name, value in changes.items() if name != "team"}
    Topic.objects.filter(pk=topic.pk).update(**fields)
    if "team" in changes:
        topic.team.set(changes["team"])
    stages = topic.stage_names
    topic.refresh_from_db()
    catch_up(topic)
    if topic.stage_names != stages:
        carry_papers_over(topic, stages)
    if "description" in fields:
        ask_for_scores(topic.pk)
        ask_for_refit(topic.pk)
    if {"target_recall", "is_collection", "sets_aside_by_itself", "archived"} & fields.keys():
        ask_for_sorting(topic.pk, afresh="target_recall" in fields)


@permission_required("role.admin", raise_exception=True)
def new_topic(request: HttpRequest) -> HttpResponse:
    form = TopicForm(request.POST or None)
    if form.is_valid():
        return redirect("ranked-list", catch_up(form.save()).pk)
    return render(request, "curation/topic_form.html", {"form": form})


@topic_view("admin", even_if_archived=True)
def edit_topic(request: HttpRequest, topic: Topic) -> HttpResponse:
    form = TopicForm(request.POST or None, instance=Topic.objects.get(pk=topic.pk))
    if form.is_valid():
        update_topic(topic, {name: form.cleaned_data[name] for name in form.changed_data})
        messages.success(request, "The settings are saved.")
        return redirect("edit-topic", topic.pk)
    return render(request, "curation/topic_form.html", {"form": form, "topic": topic})
