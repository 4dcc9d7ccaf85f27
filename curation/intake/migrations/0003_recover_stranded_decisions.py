"""A bulk decision could land on a paper that had just been merged away, where nobody saw it."""

from django.db import migrations

COPIED = ("user_id", "verdict", "origin", "settles", "batch", "score", "model_name", "created_at")


def standing_decisions(membership):
    return membership.decisions.filter(verdict__gt="", undone_by=None).order_by("created_at", "pk")


def refresh_standing(membership):
    """The rule as it was when this was written."""
    steps, by_person, imported = list(standing_decisions(membership)), {}, []
    for step in steps:
        if step.origin == "imported":
            imported = [step.verdict]
        else:
            by_person = ({} if step.settles else by_person) | {step.user_id: step.verdict}
    firm = set(by_person.values() or imported) - {"maybe"}
    membership.disputed = len(firm) > 1
    membership.decision = firm.pop() if len(firm) == 1 else "maybe"
    membership.origin, membership.decided_at = steps[0].origin, steps[0].created_at
    membership.save()


def recover(apps, schema_editor):
    Membership = apps.get_model("classification", "Membership")
    merges = apps.get_model("intake", "Merge").objects.filter(undone_at=None)
    for merge in merges.order_by("pk"):  # so that a later merge passes on what an earlier one has recovered
        for absorbed in Membership.objects.filter(paper=merge.absorbed_id):
            successors = [merge.kept_id]
            while later := merges.filter(absorbed=successors[-1]).first():
                successors.append(later.kept_id)
            found = {row.paper_id: row for row in Membership.objects.filter(topic=absorbed.topic_id, paper__in=successors)}
            kept = next((found[paper] for paper in successors if paper in found), None)
            if kept is None:
                continue
            absorbed.merged_into = kept
            absorbed.save()
            stranded = [
                decision
                for decision in standing_decisions(absorbed).values(*COPIED)
                if not kept.decisions.filter(batch=decision["batch"], verdict=decision["verdict"]).exists()
            ]
            if stranded:
                merge.copied_decisions += [kept.decisions.create(**decision).pk for decision in stranded]
                merge.save()
                refresh_standing(kept)


class Migration(migrations.Migration):
    dependencies = [("intake", "0002_one_word_for_one_thing"), ("classification", "0002_follow_merges_and_list_acts")]
    operations = [migrations.RunPython(recover, migrations.RunPython.noop)]
