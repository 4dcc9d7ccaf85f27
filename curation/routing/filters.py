"""Filtering and sorting a list by who decided and when, and by where its papers stand in curation."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Any

import django_filters as filters
from django.db.models import Case, Exists, Max, OuterRef, Q, Subquery, When

from classification.models import Decision, Origin, Person, Topic, Verdict
from curation.periods import DAY_PICKER, end_of, start_of
from curation.routing.deciders import signed, signed_last
from curation.routing.models import Handling, Priority
from curation.routing.sending import undecided_since
from curation.visibility import Papers, decisions_seen_by, has_verdict, referrals_seen_by, with_handling

NOBODY = "(nobody)"  # no username has brackets
UNFINISHED = "(unfinished)"
IS_HANDED_ON = Q(handling__stage__gt="") | Q(handling__assignee__gt="")
SORTS = {
    "added": "Newest first",
    "oldest": "Oldest first",
    "decided": "Last decided first",
    "stage": "By stage",
    "assignee": "By assignee",
    "priority": "By priority",
}


def in_order(field: str, values: Iterable[str]) -> Any:
    return Case(*(When(**{field: value}, then=n) for n, value in enumerate(values))).asc(nulls_last=True)


def is_unfinished(topics: Iterable[Topic]) -> Q:
    """Accepted, and short of the last stage. Nothing says so of a sheet's label until it has a stage or an assignee."""
    by_last_stage = defaultdict(list)
    for topic in topics:
        by_last_stage[topic.stage_names[-1]].append(topic)
    done = (Q(topic__in=some, handling__stage=last) for last, some in by_last_stage.items())
    here = Decision.objects.not_undone().filter(membership=OuterRef("pk")).exclude(origin=Origin.IMPORTED)
    is_current = ~Q(origin=Origin.IMPORTED) | IS_HANDED_ON | Q(Exists(here))
    return Q(decision=Verdict.RELEVANT) & ~Q(*done, _connector=Q.OR) & is_current


def decision_date(lookup: str, label: str) -> filters.DateFilter:
    return filters.DateFilter(lookup, label=label, method="by_signature", widget=DAY_PICKER)


class RoutingFilter(filters.FilterSet):
    """A part of PaperFilter."""

    topic: Topic
    user: Person

    decided_by = filters.CharFilter("curator__iexact", label="Decided by", method="by_signature")
    decided_from = decision_date("date__gte", "Decided from")
    decided_to = decision_date("date__lte", "Decided to")
    reason = filters.CharFilter("reason__iexact", label="Rejected as", method="by_signature")
    stage = filters.ChoiceFilter(label="Stage", method="by_handling", empty_label="Any")
    assignee = filters.CharFilter(label="Assigned to", method="by_handling")
    priority = filters.ChoiceFilter(
        label="Priority", choices=[one for one in Priority.choices if one[0]], method="by_handling", empty_label="Any"
    )
    sent = filters.ChoiceFilter(
        label="Sent by a colleague",
        choices=[("unanswered", "Not decided since"), ("ever", "Ever")],
        method="by_referral",
        empty_label="Any",
    )
    sort = filters.ChoiceFilter(
        label="Sort", choices=list(SORTS.items()), method="unfiltered", empty_label="Best first"
    )

    def offer_stages(self) -> None:
        stages = [*((name, name) for name in self.topic.stage_names), (UNFINISHED, "Still to curate")]
        self.filters["stage"].extra["choices"] = stages

    @property
    def idle_filters(self) -> set[str]:
        """Those that are not offered until the topic has a use for them."""
        in_use = {"reason": self.topic.rejection_reasons, "sent": referrals_seen_by([self.topic], self.user).exists()}
        is_handled = Handling.objects.filter(Exists(self.topic.memberships.filter(pk=OuterRef("pk")))).exists()
        in_use |= dict.fromkeys(("stage", "assignee", "priority"), is_handled)
        return {name for name, is_used in in_use.items() if not is_used and not self.data.get(name)}

    def filter_queryset(self, queryset: Papers) -> Papers:
        """Who, when and why must all hold of one decision."""
        self.of_a_decision: dict[str, Any] = {}
        papers = super().filter_queryset(queryset)
        if not self.of_a_decision:
            return papers
        matching = signed_last(self.topic, self.user).filter(**self.of_a_decision)
        return papers.filter(pk__in=matching.values("membership"))

    def by_signature(self, papers: Papers, lookup: str, value: Any) -> Papers:
        if isinstance(value, date):
            value = start_of(value) if "gte" in lookup else end_of(value)
        self.of_a_decision[lookup] = value
        return papers

    def by_handling(self, papers: Papers, field: str, value: str) -> Papers:
        special = {
            ("stage", UNFINISHED): is_unfinished([self.topic]) & ~Q(stage=""),
            ("assignee", NOBODY): Q(assignee=""),
        }
        wanted = special.get((field, value), Q(**{f"{field}__iexact": value}))
        return with_handling(papers, self.topic, self.user).filter(wanted)

    def by_referral(self, papers: Papers, _: str, which: str) -> Papers:
        referrals = referrals_seen_by([self.topic], self.user)
        if which == "unanswered":
            referrals = undecided_since(referrals, decisions_seen_by(self.topic, self.user))
            papers = papers.exclude(has_verdict(self.topic, self.user, Verdict.RELEVANT))
        return papers.filter(pk__in=referrals.values("membership"))

    def unfiltered(self, papers: Papers, *_: str) -> Papers:
        return papers

    def sorted_papers(self) -> tuple[Papers, list[Any]]:
        """The matching papers, and what orders them before their rank does."""
        papers, sort = self.qs, self.form.cleaned_data["sort"]
        if sort == "decided":
            own = signed(self.topic, self.user).filter(membership=OuterRef("pk")).order_by().values("membership")
            last = Subquery(own.annotate(last=Max("date")).values("last"))
            return papers, [Case(When(~has_verdict(self.topic, self.user, ""), then=last)).desc(nulls_last=True)]
        by_handling = {
            "stage": [in_order("stage", self.topic.stage_names), in_order("priority", Priority.values)],
            "assignee": [Case(When(assignee="", then=1), default=0), "assignee"],
            "priority": [in_order("priority", Priority.values)],
        }
        if sort in by_handling:
            return with_handling(papers, self.topic, self.user), by_handling[sort]
        return papers, {"added": ["-added_at"], "oldest": ["added_at"]}.get(sort, [])
