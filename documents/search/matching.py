"""A query as a condition on papers or figures."""

from collections.abc import Collection, Sequence
from functools import reduce
from operator import and_, or_
from types import ModuleType

from django.db import connection
from django.db.models import BooleanField, Func, Q
from django.db.models.expressions import Combinable, RawSQL
from django.db.models.lookups import In

from documents.search import postgresql, sqlite
from documents.search.query import AllOf, AnyOf, Not, Query, Term
from documents.search.tables import Index


def engine() -> ModuleType:
    return sqlite if connection.vendor == "sqlite" else postgresql


def matches(index: Index, query: Query, key: Combinable, among: Collection[int] | None = None) -> Q:
    """That `key` is the id of a row that matches. `among` promises that it is one of these, which is quicker."""

    def looked_up(groups: Sequence[Sequence[Term]]) -> Q:
        found = In(key, RawSQL(*engine().matching(index, groups, among)))
        if connection.vendor == "sqlite":
            return Q(found)
        # IS TRUE keeps PostgreSQL from planning the joins for a handful of papers.
        return Q(Func(found, template="(%(expressions)s) IS TRUE", output_field=BooleanField()))

    def condition(query: Query) -> Q:
        if isinstance(query, Not):
            return ~condition(query.of)
        if terms := _alternatives(query):
            return looked_up([terms])
        assert not isinstance(query, Term)
        if isinstance(query, AllOf):
            groups = [terms for one in query.of if (terms := _alternatives(one))]
            rest = [one for one in query.of if not _alternatives(one)]
        else:
            groups = [terms] if (terms := [one for one in query.of if isinstance(one, Term)]) else []
            rest = [one for one in query.of if not isinstance(one, Term)]
        conditions = [*([looked_up(groups)] if groups else []), *map(condition, rest)]
        return reduce(and_ if isinstance(query, AllOf) else or_, conditions)

    return condition(query)


def _alternatives(query: Query) -> list[Term]:
    """Its terms, if it is one or a choice among several. The index answers these in one go."""
    options = query.of if isinstance(query, AnyOf) else (query,)
    terms = [option for option in options if isinstance(option, Term)]
    return terms if len(terms) == len(options) else []
