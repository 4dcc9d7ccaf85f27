"""Everything that hangs on a paper or on its membership of a topic, and what a merge does with it.

A new relation to either needs a line here, or a test fails. Merges store these names, so they never change.
"""

from dataclasses import dataclass
from typing import Any

from django.apps import apps
from django.db.models import Model


@dataclass(frozen=True)
class Belonging:
    relation: str  # app.Model.field

    @property
    def field(self) -> Any:
        model, _, name = self.relation.rpartition(".")
        return apps.get_model(model)._meta.get_field(name)


@dataclass(frozen=True)
class Moves(Belonging):
    """It passes to the kept paper or membership, and goes back when the merge is undone."""

    # A row stays if the kept one has a row with the same values here. With (), if it has any row at all.
    once_per: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Stays(Belonging):
    why: str


BELONGINGS: dict[str, Belonging] = {
    # Of a paper
    "file": Moves("documents.PaperFile.paper"),
    "alias": Moves("identity.Alias.paper"),
    "lookup": Moves("fetching.Lookup.paper", once_per=("want",)),
    "row": Moves("intake.Row.paper"),
    "imported body": Moves("documents.Body.imported_for"),
    "figure": Stays("documents.Figure.paper", "It follows its file, and one set of imported captions is enough"),
    "membership": Stays("classification.Membership.paper", "It moves, or is joined to the kept paper's"),
    "rule match": Stays("rules.RuleMatch.paper", "Both papers are matched again"),
    "terms": Stays("classification.PaperTerms.paper", "They are worked out again"),
    "abandoned": Stays("identity.Abandoned.paper", "It is worked out again"),
    "original": Stays("identity.Original.paper", "It names the paper that a file was given to"),
    "merge": Stays("intake.Merge.kept", "It is history"),
    "absorption": Stays("intake.Merge.absorbed", "It is history"),
    "pair": Stays("intake.Pair.first", "Titles are compared again"),
    "pair's second": Stays("intake.Pair.second", "Titles are compared again"),
    "change's paper": Stays("routing.Change.paper", "It is history"),
    # Of a membership, where both papers are in the topic
    "note": Moves("curation.Note.membership"),
    "star": Moves("curation.Star.membership"),
    "tag": Moves("curation.Tag.membership", once_per=("name",)),
    "followed": Moves("intake.Followed.membership", once_per=("source",)),
    "referral": Moves("routing.Referral.membership"),
    "handling": Stays("routing.Handling.membership", "It is joined field by field, in routing/merging.py"),
    "decision": Stays("classification.Decision.membership", "It is copied"),
    "prediction": Stays("classification.Prediction.membership", "The kept paper is scored again"),
    "merged into": Stays("classification.Membership.merged_into", "It is followed from one merge to the next"),
    "removal": Stays("intake.Removal.membership", "It is history"),
    "hold": Stays("curation.Hold.membership", "It lapses"),
    "draw": Stays("sampling.Draw.membership", "The absorbed paper leaves the audit, and the kept one has its own lot"),
    "change": Stays("routing.Change.membership", "It is history"),
}


def stored_models() -> dict[str, type[Model]]:
    return {"paper": apps.get_model("documents.Paper")} | {name: one.field.model for name, one in BELONGINGS.items()}
