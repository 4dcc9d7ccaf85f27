"""Finding papers by the team's own words, and in all of a person's topics at once."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Lower

from classification.models import Membership, Person, Pile, Topic
from curation.models import Note
from curation.routing.models import Handling
from curation.sampling.piles import called_for_ids
from curation.visibility import only_own_across, referrals_seen_by, seen_across, sighted
from documents.models import Paper
from documents.search.finding import Finder
from documents.search.matching import matches
from documents.search.query import MAX_WORDS, TEXT, AnyOf, Query, holds, parse, terms_in
from documents.search.tables import PAPERS
from documents.sources.identifiers import KINDS, find_identifiers
from documents.sources.lists import read_identifier_list

PART = TEXT[0]  # a term without a tag is looked for in any part, so notes can pass for one


def is_list_of_identifiers(text: str) -> bool:
    return not any(record.problem for record in read_identifier_list(text))


def identified_in(text: str) -> Q:
    """The condition on papers that the text has their PMID, PMCID or DOI."""
    found = find_identifiers(text)
    return Q(**{f"{kind}__in": [one.value for one in found if one.kind == kind] for kind in KINDS}, _connector=Q.OR)


def _with_accession(text: str, topics: Sequence[Topic], user: Person) -> set[int]:
    """The papers that the text names, which may be a pasted column of accessions."""
    names = {text.strip(), *re.split(r"[\s,;]+", text)[:MAX_WORDS]} - {""}
    named = Handling.objects.alias(name=Lower("accession")).filter(name__in=[Lower(Value(name)) for name in names])
    held = Membership.objects.filter(pk__in=named.values("pk"), removed=False).values_list("paper", "topic")
    topic_ids = {topic.pk for topic in sighted(topics, user)}
    return {paper_id for paper_id, topic_id in held if topic_id in topic_ids}


def in_paper_or_teams_words(text: str, paper_key: str, topics: Sequence[Topic], user: Person) -> Q:
    """A word may be an accession by chance, such as a number, so that adds its paper and hides no other."""
    query = parse(text)
    in_paper = matches(PAPERS, query, F(paper_key))
    by_team = _noted(query, topics, user) | _with_accession(text, topics, user)
    return in_paper | Q(**{f"{paper_key}__in": by_team}) if by_team else in_paper


def _noted(query: Query, topics: Sequence[Topic], user: Person) -> set[int]:
    """The papers with a note or referral that matches. Notes are few and short, so they need no index."""
    every = tuple(terms_in(query, negated=True))
    if holds(query, set()) or any(term.parts for term in every):  # it asks for no word, or for a part of the paper
        return set()
    finder, found = Finder(AnyOf(every)), set()
    is_match = cache(lambda text: finder.may_be_in(text, PART) and holds(query, finder.found_in(text, PART)))
    sources = {"text": only_own_across(Note.objects.all(), topics, user), "note": referrals_seen_by(topics, user)}
    for field, notes in sources.items():
        found |= {paper for paper, text in notes.values_list("membership__paper", field) if is_match(text)}
    return found


def search_everywhere(text: str, topics: Sequence[Topic], user: Person) -> QuerySet[Paper]:
    """The newest first. A list of identifiers finds just those papers."""
    held = Membership.objects.filter(topic__in=topics, removed=False)
    papers = Paper.objects.filter(Exists(held.filter(paper=OuterRef("pk")))).defer(*Paper.LONG_TEXTS).order_by("-pk")
    if is_list_of_identifiers(text) and (named := papers.filter(identified_in(text))).exists():
        return named
    return papers.filter(in_paper_or_teams_words(text, "pk", topics, user))


def standings(paper_ids: Collection[int], topics: Sequence[Topic], user: Person) -> dict[int, list[Any]]:
    """Each paper's memberships of these topics, as the person may see them, in the topics' order."""
    by_id, found = {topic.pk: topic for topic in topics}, defaultdict(list)
    seen = (papers.filter(paper__in=paper_ids) for papers in seen_across(topics, user))
    rows = [row for papers in seen for row in papers.annotate(by_likeness=Q(prediction__model__cutoff=None))]
    low = [row.pk for row in rows if row.pile == Pile.ASIDE and not row.verdict and not row.drawn]
    aside = set(low) - set(
        Membership.objects.filter(pk__in=low).filter(pk__in=called_for_ids(topics)).values_list("pk", flat=True)
    )
    for row in sorted(rows, key=lambda row: list(by_id).index(row.topic_id)):
        row.topic, row.is_set_aside = by_id[row.topic_id], row.pk in aside
        found[row.paper_id].append(row)
    return found
