"""What papers can be searched by, in lists, in rules and in the API."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import django_filters as filters
from django import forms
from django.db.models import F, QuerySet

from documents.search.matching import matches
from documents.search.query import AllOf, Not, Query, any_listed, joined, parse
from documents.search.tables import PAPERS

LONGEST_SEARCH = 1000
LONGEST_LIST = 20_000  # about 2,000 genes
HELD_TO = [("title", "Title"), ("abstract", "Abstract"), ("captions", "Captions"), ("methods", "Methods")]
LISTS = {"species": "species", "genes": "gene", "kind": "kind", "not_kind": "kind"}  # each with its tag
SEARCH_FIELDS = ("q", "part", *LISTS)


def query_from(chosen: Mapping[str, Any]) -> Query | None:
    """All that the fields of a search ask for. Raises UnreadableQuery."""
    queries = [parse(chosen["q"], chosen.get("part") or "")] if chosen.get("q") else []
    for name, tag in LISTS.items():
        if chosen.get(name):
            listed = any_listed(chosen[name], tag)
            queries.append(Not(listed) if name == "not_kind" else listed)
    return joined(AllOf, queries) if queries else None


def validate_search(text: str) -> None:
    parse(text)


def _list_filter(label: str, tag: str, widget: forms.Widget) -> filters.CharFilter:
    validators = [partial(any_listed, tag=tag)]
    return filters.CharFilter(
        label=label, method="by_search", max_length=LONGEST_LIST, validators=validators, widget=widget
    )


class SearchFilters(filters.FilterSet):
    paper_key = "pk"

    q = filters.CharFilter(label="Search", method="by_search", max_length=LONGEST_SEARCH, validators=[validate_search])
    part = filters.ChoiceFilter(label="Search in", choices=HELD_TO, method="by_search", empty_label="All of the text")
    species = _list_filter("Species", "species", forms.TextInput({"placeholder": "mouse, zebrafish"}))
    genes = _list_filter("Any of these genes", "gene", forms.Textarea({"placeholder": "Shh, Gli1", "rows": 1}))
    kind = _list_filter("Kind of paper", "kind", forms.TextInput({"placeholder": "clinical trial"}))
    not_kind = _list_filter("Not of this kind", "kind", forms.TextInput({"placeholder": "review, comment"}))

    def by_search(self, papers: QuerySet[Any], name: str, value: str) -> QuerySet[Any]:
        query = query_from({"part": self.form.cleaned_data.get("part"), name: value})
        return papers.filter(matches(PAPERS, query, F(self.paper_key))) if query else papers
