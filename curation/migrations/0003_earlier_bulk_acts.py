"""Bulk decisions were recorded as if each paper had been read. They are known by sharing a batch."""

from django.db import migrations
from django.db.models import Count, Min


def mark(apps, schema_editor):
    Act, Decision = apps.get_model("curation", "Act"), apps.get_model("classification", "Decision")
    made = Decision.objects.filter(origin="ranked", verdict__gt="", user__isnull=False)
    acts = made.filter(membership__merged_into=None).values("batch", "user", "verdict", "membership__topic")
    acts = acts.annotate(papers=Count("membership", distinct=True), at=Min("created_at"))
    for act in list(acts.filter(papers__gt=1).order_by("at")):
        decisions = Decision.objects.filter(batch=act["batch"])
        decisions.update(origin="bulk")
        Act.objects.create(
            topic_id=act["membership__topic"],
            user_id=act["user"],
            batch=act["batch"],
            summary=f"{act['papers']:,} papers marked {act['verdict']}",
            undone=not decisions.filter(undone_by=None).exists(),
            created_at=act["at"],
        )
    others = Decision.objects.filter(verdict__gt="", undone_by=None).exclude(origin="bulk").values("membership")
    Membership = apps.get_model("classification", "Membership")
    Membership.objects.filter(origin="ranked").exclude(pk__in=others).update(origin="bulk")


def unmark(apps, schema_editor):
    for table in ("Decision", "Membership"):
        apps.get_model("classification", table).objects.filter(origin="bulk").update(origin="ranked")
    apps.get_model("curation", "Act").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("curation", "0002_follow_merges_and_list_acts"), ("intake", "0003_recover_stranded_decisions")]
    operations = [migrations.RunPython(mark, unmark)]
