"""The change feed begins with all that was decided, merged and retracted before there was one."""

from django.db import migrations

from jobs.chunks import chunks

KINDS = ("decision", "undo", "merge", "retraction")


def earlier_changes(apps):
    decisions = apps.get_model("classification", "Decision").objects.order_by("created_at", "pk")
    columns = ("membership", "membership__topic", "membership__paper", "verdict", "undoes__verdict")
    for *about, verdict, undone, user, origin, date in decisions.values_list(*columns, "user", "origin", "created_at"):
        step = {"kind": "undo" if undone else "decision", "value": undone or verdict, "imported": origin == "imported"}
        yield *about, step | {"user_id": user, "created_at": date}
    memberships = apps.get_model("classification", "Membership").objects.order_by("pk")
    for merge in apps.get_model("intake", "Merge").objects.filter(undone_at=None).order_by("pk"):
        papers = (merge.absorbed_id, merge.kept_id)
        step = {"kind": "merge", "value": merge.kept_id, "before": merge.absorbed_id, "user_id": merge.user_id}
        for topic, pk in dict(memberships.filter(paper__in=papers).values_list("topic", "pk")).items():
            yield from ((pk, topic, paper, step | {"created_at": merge.created_at}) for paper in papers)
    for about in memberships.filter(paper__is_retracted=True, removed=False).values_list("pk", "topic", "paper"):
        yield *about, {"kind": "retraction"}


def forwards(apps, _):
    Change = apps.get_model("routing", "Change")
    for some in chunks(earlier_changes(apps)):
        Change.objects.bulk_create(
            Change(membership_id=pk, topic_id=topic, paper_id=paper, **step) for pk, topic, paper, step in some
        )


def backwards(apps, _):
    apps.get_model("routing", "Change").objects.filter(kind__in=KINDS).delete()


class Migration(migrations.Migration):
    dependencies = [("routing", "0002_referrals"), ("intake", "0003_recover_stranded_decisions")]
    operations = [migrations.RunPython(forwards, backwards)]
