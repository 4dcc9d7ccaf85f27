"""Jobs were named by their module's path."""

import hashlib
import json

from django.db import migrations

PATHS = {
    "check_scores": "classification.tasks.check_scores",
    "compare_titles": "curation.intake.duplicates.compare_titles",
    "forget_expired_logins": "triage_site.tasks.forget_expired_logins",
    "identify": "documents.fetching.tasks.identify",
    "look_up": "documents.fetching.tasks.look_up",
    "make_report": "classification.reports.running.make_report",
    "read_file": "documents.processing.read_file",
    "read_source": "curation.intake.sources.read_source",
    "refit_quickly": "classification.refitting.refit_quickly",
    "refit_slowly": "classification.refitting.refit_slowly",
    "rescore": "classification.scoring.rescore",
    "resume_retyping": "documents.panel_models.retyping.resume_retyping",
    "retype_panels": "documents.panel_models.retyping.retype_panels",
    "run_query": "curation.intake.queries.run_query",
    "start_due_queries": "curation.intake.queries.start_due_queries",
    "start_lookups": "documents.fetching.tasks.start_lookups",
    "train_model": "classification.training.train_model",
    "train_panel_model": "documents.panel_models.training.train_panel_model",
    "type_panels": "documents.processing.type_panels",
    "withdraw_import": "curation.intake.undoing.take_back",
}


def renaming(names):
    def rename(apps, schema_editor):
        Job = apps.get_model("jobs", "Job")
        jobs = list(Job.objects.filter(name__in=names).only("name", "args"))
        for job in jobs:
            job.name = names[job.name]
            job.key = hashlib.sha256(json.dumps([job.name, job.args]).encode()).hexdigest()
        Job.objects.bulk_update(jobs, ["name", "key"], batch_size=500)

    return rename


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]
    operations = [migrations.RunPython(renaming({path: name for name, path in PATHS.items()}), renaming(PATHS))]
