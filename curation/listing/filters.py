"""The filters of the ranked list, which live in its URL and also serve review, the API and exports."""

from datetime import date
from typing import Any

import django_filters as filters
from django import forms
from django.core.exceptions import BadRequest
from django.db.models import F, Q
from django.db.models.lookups import GreaterThan
from django.http import HttpRequest, QueryDict

from classification.models import Origin, Person, Topic, Verdict
from curation.listing.ranking import Ranking, all_ranked_ids
from curation.models import Tag
from curation.periods import DAY_PICKER, end_of, start_of
from curation.routing.filters import RoutingFilter
from curation.routing.searching import identified_in, in_paper_or_teams_words, is_list_of_identifiers
from curation.sampling.piles import LISTS, TO_READ, in_list
from curation.visibility import UNDECIDED, Papers, has_verdict, hidden_filters, imports_seen_by, is_blind, seen_by
from documents.extraction.panel_types import FIGURE_WORD_TYPES, PLAIN_NAMES, figure_word
from documents.models import Paper
from documents.search.fields import SEARCH_FIELDS, SearchFilters

MAX_PASTED_CHARACTERS = 60_000  # about 6,000 PMIDs; browsers and proxies refuse much longer addresses
DECISIONS = [(UNDECIDED, "Undecided"), *Verdict.choices]
TABS = ("reading", "decision")
EVIDENCE = {
    "figures": ("Has figures", "figure_count__gt", 0),
    "no_figures": ("No figures", "figure_count", 0),
    "pdf": ("Has a PDF", "has_pdf", True),
    "no_pdf": ("No PDF", "has_pdf", False),
    "attention": ("Needs attention", "state", Paper.State.ATTENTION),
}


class IntegerFilter(filters.NumberFilter):
    field_class = forms.IntegerField


class ScoreFilter(filters.NumberFilter):
    field_class = forms.FloatField

    def __init__(self, lookup: str, label: str) -> None:
        widget = forms.NumberInput({"step": "any"})
        super().__init__("score", lookup, label=label, min_value=0, max_value=1, widget=widget)


def date_filter(label: str) -> filters.DateFilter:
    return filters.DateFilter(label=label, method="by_date", widget=DAY_PICKER)


def whose_paper(papers: Papers, *conditions: Q) -> Papers:
    """A subquery is answered from an index, where a join would read each paper's whole text."""
    return papers.filter(paper__in=Paper.objects.filter(*conditions).values("pk"))


class PaperFilter(RoutingFilter, SearchFilters):
    paper_key = "paper"

    decision = filters.ChoiceFilter(label="Decision", choices=DECISIONS, method="by_decision", empty_label="Any")
    reading = filters.ChoiceFilter(label="Reading list", choices=[*LISTS.items()], method="by_list", empty_label="Any")
    origin = filters.ChoiceFilter(
        label="How it was decided", choices=Origin.choices, method="by_origin", empty_label="Any way"
    )
    side = filters.ChoiceFilter(
        label="Cut-off", choices=[("above", "Above"), ("below", "Below")], method="by_side", empty_label="Either side"
    )
    min_score = ScoreFilter("gte", "Score from")
    max_score = ScoreFilter("lte", "Score to")
    added_from = date_filter("Added from")
    added_to = date_filter("Added to")
    min_year = IntegerFilter("year__gte", label="Year from", method="by_paper")
    max_year = IntegerFilter("year__lte", label="Year to", method="by_paper")
    journal = filters.CharFilter("journal__icontains", label="Journal", method="by_paper", max_length=500)
    panel_type = filters.ChoiceFilter(
        label="Panel type",
        choices=[(name, PLAIN_NAMES[name]) for name in FIGURE_WORD_TYPES],
        method="by_panel_type",
        empty_label="Any",
    )
    evidence = filters.ChoiceFilter(
        label="Evidence",
        choices=[(name, label) for name, (label, *_) in EVIDENCE.items()],
        method="by_evidence",
        empty_label="Any",
    )
    tag = filters.CharFilter(label="Tag", method="by_tag")
    import_id = IntegerFilter(label="Import", method="by_import")
    ids = filters.CharFilter(
        label="PMIDs, PMCIDs or DOIs",
        method="by_ids",
        max_length=MAX_PASTED_CHARACTERS,
        widget=forms.Textarea({"rows": 1}),
    )

    def __init__(self, data: QueryDict, topic: Topic, user: Person) -> None:
        super().__init__(data, seen_by(topic, user))
        self.topic, self.user = topic, user
        self.of_the_paper: list[Q] = []
        self.offer_stages()

    @property
    def used(self) -> list[str]:
        return [name for name in self.filters if self.data.get(name) and name != "sort"]

    @property
    def more_fields(self) -> list[forms.BoundField]:
        """Those that are offered beside the search box and the tabs."""
        elsewhere = {"q", "part", "sort", *TABS, *hidden_filters(self.topic, self.user), *self.idle_filters}
        offered = (field for field in self.form if field.name not in elsewhere)
        return sorted(offered, key=lambda field: field.name in RoutingFilter.declared_filters)

    @property
    def narrowing(self) -> set[str]:
        """The filters that make this more than the plain queue of papers to read."""
        plain = {"decision": UNDECIDED, "reading": TO_READ}
        return {name for name in self.used if self.data[name] != plain.get(name)}

    @property
    def tab(self) -> str:
        return next((self.data[name] for name in TABS if self.data.get(name)), "")

    @property
    def is_searching(self) -> bool:
        return bool(set(self.used) - set(TABS))

    @property
    def can_be_rule(self) -> bool:
        chosen = set(self.used) - {*TABS, "part"}
        return bool(chosen) and chosen <= set(SEARCH_FIELDS) and self.is_valid()

    def ranking(self) -> Any:
        """The ids of the matching memberships, best first, for a paginator."""
        if not self.is_valid():
            return []
        papers, first = self.sorted_papers()
        if self.is_searching:
            return all_ranked_ids(papers, *first)
        return Ranking(self.topic, papers, self.filter_queryset(self.topic.current_memberships), first)

    def filter_queryset(self, queryset: Papers) -> Papers:
        """The conditions on papers' own columns are collected, and share one subquery."""
        papers = super().filter_queryset(queryset)
        return whose_paper(papers, *self.of_the_paper) if self.of_the_paper else papers

    def by_paper(self, papers: Papers, lookup: str, value: Any) -> Papers:
        self.of_the_paper.append(Q(**{lookup: value}))
        return papers

    def by_search(self, papers: Papers, name: str, text: str) -> Papers:
        if name == "q" and is_list_of_identifiers(text) and (named := self.by_ids(papers, name, text)).exists():
            return named
        if name != "q" or self.form.cleaned_data.get("part"):
            return super().by_search(papers, name, text)
        return papers.filter(in_paper_or_teams_words(text, "paper", [self.topic], self.user))

    def by_decision(self, papers: Papers, _: str, decision: str) -> Papers:
        return papers.filter(has_verdict(self.topic, self.user, "" if decision == UNDECIDED else decision))

    def by_list(self, papers: Papers, _: str, name: str) -> Papers:
        return papers.filter(in_list(name, self.topic, self.user))

    def by_origin(self, papers: Papers, _: str, origin: str) -> Papers:
        return papers.none() if is_blind(self.topic, self.user) else papers.filter(origin=origin)

    def by_side(self, papers: Papers, _: str, side: str) -> Papers:
        return on_side(papers, self.topic, side)

    def by_date(self, papers: Papers, name: str, day: date) -> Papers:
        if name == "added_from":
            return papers.filter(added_at__gte=start_of(day))
        return papers.filter(added_at__lte=end_of(day))

    def by_panel_type(self, papers: Papers, _: str, name: str) -> Papers:
        # Not an equality, which PostgreSQL would expect few papers to meet, and so look them up one by one.
        self.of_the_paper.append(Q(GreaterThan(F("panel_mask").bitand(int(figure_word([name]), 2)), 0)))
        return papers

    def by_evidence(self, papers: Papers, _: str, name: str) -> Papers:
        return self.by_paper(papers, *EVIDENCE[name][1:])

    def by_tag(self, papers: Papers, _: str, name: str) -> Papers:
        return papers.filter(pk__in=Tag.objects.filter(name=name.lower()).values("membership"))

    def by_import(self, papers: Papers, _: str, import_id: int) -> Papers:
        this_import = imports_seen_by(self.topic, self.user).filter(pk=import_id).first()
        return papers.filter(paper__in=this_import.rows.values("paper")) if this_import else papers.none()

    def by_ids(self, papers: Papers, _: str, text: str) -> Papers:
        return whose_paper(papers, identified_in(text))


class BadFilter(BadRequest):
    def __init__(self, errors: Any) -> None:
        super().__init__(" ".join(f"{name}: {' '.join(messages)}" for name, messages in errors.items()))
        self.errors = errors


def valid_filter(request: HttpRequest, topic: Topic) -> PaperFilter:
    """For acting on a filtered list, where ignoring a bad filter would act on too many papers."""
    chosen = PaperFilter(request.GET, topic, request.user)
    if not chosen.is_valid():
        raise BadFilter(chosen.errors)
    return chosen


def on_side(papers: Papers, topic: Topic, side: str) -> Papers:
    """A paper without a score counts as above the cut-off: nothing says that it may be skipped."""
    # An earlier model's score says nothing against this one's cut-off.
    below = Q(score__lt=topic.cutoff or 0, score__isnull=False, prediction__model=topic.model_id)
    return papers.filter(below) if side == "below" else papers.filter(~below | Q(score=None))
