"""What undoing needs to know of the imports and merges that 0.2.0 stored."""

from collections import defaultdict
from datetime import timedelta

from django.db import migrations
from django.db.models import Exists, OuterRef, Subquery

from jobs.chunks import chunks

STABLE_NAMES = {
    "classification.Membership": "membership",
    "curation.Note": "note",
    "curation.Tag": "tag",
    "documents.Figure": "figure",
    "documents.Paper": "paper",
    "documents.PaperFile": "file",
    "fetching.Lookup": "lookup",
    "identity.Alias": "alias",
    "intake.Row": "row",
}
LONGEST_UNDOING = timedelta(hours=1)


def rename_changes(apps, names):
    for merge in apps.get_model("intake", "Merge").objects.iterator():
        merge.changes = [(names.get(name, name), pk, before) for name, pk, before in merge.changes]
        merge.save(update_fields=["changes"])


def use_stable_names(apps, schema_editor):
    rename_changes(apps, STABLE_NAMES)


def use_model_labels(apps, schema_editor):
    rename_changes(apps, {name: label for label, name in STABLE_NAMES.items()})


def complete_rows(apps, schema_editor):
    rows, imports = (apps.get_model("intake", name).objects for name in ("Row", "Import"))
    rows.update(created_at=Subquery(imports.filter(pk=OuterRef("in_import")).values("created_at")))
    rows.exclude(file=None).update(file_is_new=True)
    # The row of a file that was here already did not name it.
    first = rows.filter(paper=OuterRef("paper"), file_is_new=True).order_by("pk").values("file")[:1]
    rows.filter(source=None, file=None).exclude(paper=None).update(file=Subquery(first))


def mark_removals(apps, schema_editor):
    rows, removals = (apps.get_model("intake", name).objects for name in ("Row", "Removal"))
    for undone in apps.get_model("intake", "Import").objects.exclude(undone_at=None):
        removals.filter(
            removed=True,
            user=undone.undone_by_id,
            created_at__range=(undone.undone_at, undone.undone_at + LONGEST_UNDOING),
            membership__topic=undone.topic_id,
            membership__paper__in=rows.filter(in_import=undone).values("paper"),
        ).update(automatic=True)
    memberships = apps.get_model("classification", "Membership").objects
    left = memberships.exclude(Exists(memberships.filter(paper=OuterRef("paper"), removed=False)))
    Abandoned = apps.get_model("identity", "Abandoned")
    Abandoned.objects.bulk_create(
        (Abandoned(paper_id=pk) for pk in set(left.values_list("paper", flat=True))), ignore_conflicts=True
    )


def record_labels(apps, schema_editor):
    """0.2.0 left out a label that changed nothing, so undoing the import before it wiped both."""
    Decision, Membership = (apps.get_model("classification", name) for name in ("Decision", "Membership"))
    touched = set()
    for one in apps.get_model("intake", "Import").objects.filter(undone_at=None).order_by("pk"):
        first_labels = dict(one.rows.exclude(decision="").exclude(paper=None).order_by("-pk").values_list("paper", "decision"))
        recorded = set(Decision.objects.filter(batch=one.batch).values_list("membership", flat=True))
        shared = {"user_id": one.user_id, "origin": "imported", "batch": one.batch, "created_at": one.created_at}
        for some in chunks(first_labels):
            members = Membership.objects.filter(topic=one.topic_id, paper__in=some).values_list("pk", "paper")
            missing = {pk: first_labels[paper] for pk, paper in members if pk not in recorded}
            Decision.objects.bulk_create(
                Decision(membership_id=pk, verdict=verdict, **shared) for pk, verdict in missing.items()
            )
            touched |= missing.keys()
    for some in chunks(sorted(touched)):
        histories = defaultdict(list)
        standing = Decision.objects.filter(membership__in=some, verdict__gt="", undone_by=None)
        for step in standing.order_by("created_at", "pk").select_related("membership"):
            histories[step.membership].append(step)
        for membership, steps in histories.items():
            if all(step.origin == "imported" for step in steps) and membership.decision != steps[-1].verdict:
                membership.decision, membership.origin = steps[-1].verdict, "imported"
                membership.decided_at = steps[0].created_at
                membership.save(update_fields=["decision", "origin", "decided_at"])


def discount_wrong_pdfs(apps, schema_editor):
    """A paper whose only file is another paper's still needs a PDF."""
    for paper in apps.get_model("documents", "Paper").objects.filter(state="attention", has_pdf=True).iterator():
        problems = paper.files.filter(removed_at=None).exclude(kind="supplement").values_list("problems", flat=True)
        if all(any(problem["name"] == "another_paper" for problem in found) for found in problems):
            paper.has_pdf, paper.file_name = False, ""
            paper.save(update_fields=["has_pdf", "file_name"])


class Migration(migrations.Migration):
    dependencies = [("intake", "0006_what_each_import_brought"), ("identity", "0002_abandoned_and_original")]

    operations = [
        migrations.RunPython(use_stable_names, use_model_labels),
        *(
            migrations.RunPython(step, migrations.RunPython.noop)
            for step in (complete_rows, mark_removals, record_labels, discount_wrong_pdfs)
        ),
    ]
