"""A topic's rules, on their page and in the API."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import urlencode
from django.views.decorators.http import require_POST
from rest_framework import serializers, viewsets

from classification.models import Topic
from classification.topics.access import InTopic, topic_view
from curation.rules.matching import save_rule, tally
from curation.rules.models import Rule
from documents.search.fields import SEARCH_FIELDS, SearchFilters


class RuleForm(forms.ModelForm):
    class Meta:
        model = Rule
        fields = ["name", *SEARCH_FIELDS]
        widgets = {name: field.extra.get("widget") for name, field in SearchFilters.declared_filters.items()}
        widgets["genes"] = forms.Textarea({"rows": 3, "placeholder": "Paste a column of symbols"})

    def __init__(self, *args: Any, is_preview: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["name"].required = not is_preview
        self.fields["part"].widget.choices = SearchFilters.declared_filters["part"].field.choices


@topic_view("admin")
def rules(request: HttpRequest, topic: Topic, rule_id: int | None = None) -> HttpResponse:
    rule = get_object_or_404(topic.rules, pk=rule_id) if rule_id else Rule(topic=topic)
    is_preview = "save" not in request.POST
    from_the_list = request.GET if any(map(request.GET.get, SEARCH_FIELDS)) else None
    form = RuleForm(request.POST or from_the_list, instance=rule, is_preview=is_preview)
    if form.is_valid() and not is_preview:
        save_rule(rule)
        messages.success(request, f"Papers that match “{rule}” are always read.")
        return redirect("rules", topic.pk)
    context = {
        "topic": topic,
        "form": form,
        "preview": _described(rule) if form.is_valid() else None,
        "rules": [_described(saved) for saved in topic.rules.all()],
    }
    return render(request, "rules/rules.html", context)


def _described(rule: Rule) -> dict[str, Any]:
    asked = [(Rule._meta.get_field(name).verbose_name, value) for name, value in rule.search.items()]  # type: ignore[union-attr]
    return {"rule": rule, "tally": tally(rule), "asked": asked, "filters": urlencode(rule.search)}


@require_POST
@topic_view("admin")
def delete(request: HttpRequest, topic: Topic, rule_id: int) -> HttpResponse:
    get_object_or_404(topic.rules, pk=rule_id).delete()
    messages.success(request, "The rule is deleted. Its papers go by their scores again.")
    return redirect("rules", topic.pk)


class RuleSerializer(serializers.ModelSerializer):
    class Meta:
        model = Rule
        fields = ["id", "name", *SEARCH_FIELDS, "created_at"]
        read_only_fields = ["created_at"]

    def validate(self, changes: dict[str, str]) -> dict[str, str]:
        Rule(**(self.instance.search if self.instance else {}) | changes).clean()
        return changes


class Rules(InTopic, viewsets.ModelViewSet):
    """Searches whose papers are always read. Their fields are the filters of the topic's papers."""

    queryset = Rule.objects.none()
    serializer_class = RuleSerializer

    def get_queryset(self) -> QuerySet[Rule]:
        return self.topic.rules.all()

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = Rule(topic=self.topic)
        self.perform_update(serializer)

    def perform_update(self, serializer: Any) -> None:
        for field, value in serializer.validated_data.items():
            setattr(serializer.instance, field, value)
        save_rule(serializer.instance)
