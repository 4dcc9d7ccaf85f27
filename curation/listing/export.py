"""What an export says of each paper of a ranked list."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import NamedTuple

from django.db.models import F

from classification.models import Person, Topic, Verdict
from curation.listing.ranking import all_ranked_ids
from curation.listing.subjects import SUBJECT_SOURCES, subject_columns
from curation.listing.writers import Record, as_csv, as_json_lines, as_pmids, as_ris, as_xlsx
from curation.models import Tag
from curation.routing.deciders import history_columns
from curation.routing.models import HANDLING_FIELDS
from curation.stars.names import starred_names
from curation.visibility import Papers, seen_by_id, with_handling
from documents.models import Paper
from jobs.chunks import chunks
from jobs.id_lists import among

PAPER_FIELDS = ("pmid", "pmcid", "doi", "journal", "year", "title", "file_name", "figure_count", "problem")
INCLUDED: dict[str, int] = {Verdict.RELEVANT: 1, Verdict.IRRELEVANT: 0}  # as ASReview and sets give labels


def records(topic: Topic, matching: Papers, user: Person | None, texts: tuple[str, ...]) -> Iterator[Record]:
    """The ranking is fixed first, so that a refit during a long export can neither drop nor repeat a paper."""
    papers, ranks = with_handling(seen_by_id(topic, user), topic, user), count(1)
    subjects = SUBJECT_SOURCES if texts else ()
    of_paper = {name: F(f"paper__{name}") for name in (*PAPER_FIELDS, "is_retracted", *texts, *subjects)}
    for ids in chunks(all_ranked_ids(matching)):
        rows = papers.filter(pk__in=among(ids)).annotate(verdict=F("verdict"), score=F("score"))
        found = {
            row.pop("pk"): row
            for row in rows.values("pk", "verdict", "score", "in_dispute", *HANDLING_FIELDS, **of_paper)
        }
        history, starred = history_columns(topic, user, ids), starred_names(topic, user, ids)
        tags = defaultdict(list)
        for pk, name in Tag.objects.filter(membership__in=among(ids)).values_list("membership", "name"):
            tags[pk].append(name)
        for pk in filter(found.__contains__, ids):
            row = found[pk] | history[pk] | {"starred": "; ".join(starred[pk])}
            if subjects:
                row |= subject_columns(Paper(**{name: row[name] for name in subjects}))
                del row["entities"]
            row["disputed"] = "yes" * row.pop("in_dispute")
            row["decision"], row["figures"] = row.pop("verdict"), row.pop("figure_count")
            row["retracted"], row["included"] = "yes" * row.pop("is_retracted"), INCLUDED.get(row["decision"])
            file_name = row.pop("file_name")
            yield {"rank": next(ranks), **row, "title": row["title"] or file_name, "tags": "; ".join(tags[pk])}


class Format(NamedTuple):
    title: str
    suffix: str
    content_type: str
    write: Callable[[Iterable[Record]], Iterator[bytes]]
    texts: tuple[str, ...] = ("authors", "abstract")  # reading them is much of the work, so each names those it writes

    def export(self, topic: Topic, matching: Papers, user: Person | None = None) -> Iterator[bytes]:
        return self.write(records(topic, matching, user, self.texts))


FORMATS = {
    "csv": Format("CSV", "csv", "text/csv; charset=utf-8", as_csv),
    "xlsx": Format("Excel", "xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", as_xlsx),
    "ris": Format("RIS", "ris", "application/x-research-info-systems", as_ris),
    "jsonl": Format(
        "JSON Lines", "jsonl", "application/jsonl", as_json_lines, ("authors", "abstract", "captions", "figure_words")
    ),
    "pmids": Format("PMIDs", "txt", "text/plain; charset=utf-8", as_pmids, ()),
}
