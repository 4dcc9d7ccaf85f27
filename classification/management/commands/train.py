from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from classification.lifecycle.recipe import OFFERED_OPTIONS, Recipe
from classification.lifecycle.training import request_training, train_model
from classification.management.option_flags import add_option_flags, given_options
from classification.management.topics import topic_to_change
from classification.methods.catalog import DEFAULT_METHOD, METHODS
from classification.methods.errors import TrainingError
from classification.methods.evaluation.measures import MEASURES
from classification.models import Report, Topic, TrainedModel
from classification.ranking.scoring import ask_for_scores, rescore
from classification.reports.comparison import comparison
from classification.reports.running import make_report
from jobs.command import DatabaseCommand
from jobs.models import Job
from jobs.processes import heartbeat
from jobs.progress import progress_of
from jobs.registry import JobType
from jobs.running import work_until

# The cut-off was chosen on these very scores, so they say nothing about how well it holds.
SELF_FULFILLING = ("recall_at_cutoff",)


class Command(DatabaseCommand):
    help = "Train a model on a topic's description and decisions, and evaluate it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--topic", required=True, help="the topic's name")
        parser.add_argument("--method", choices=METHODS, default=DEFAULT_METHOD)
        parser.add_argument("--promote", action="store_true", help="rank the topic by it, in place of another method")
        add_option_flags(parser, OFFERED_OPTIONS)

    def handle(self, topic: str, method: str, promote: bool, **options: Any) -> None:
        given = given_options(options, OFFERED_OPTIONS)
        try:
            model = request_training(topic_to_change(topic), Recipe.of(method, given), None, promote)
        except TrainingError as error:
            raise CommandError(error) from error
        self.finish(f"Training {model.title}", train_model, model.pk)
        model.refresh_from_db()
        ask_for_scores(model.topic_id)
        self.finish("Scoring", rescore, model.topic_id)
        self.describe(model)
        if report := Report.objects.filter(model=model).first():
            self.finish("Cross-validating", make_report, report.pk)
            self.compare(Report.objects.get(pk=report.pk))
        self.say_what_is_in_use(model)

    def finish(self, step: str, job_type: JobType, key: int) -> None:
        jobs = job_type.jobs(key)
        self.say(step)
        with heartbeat(lambda: self.say(f"  {progress_of(jobs)}")):
            work_until(lambda: not jobs.unfinished().exists(), [job_type.queue])
        if (last := jobs.latest("pk")).state in (Job.State.FAILED, Job.State.CANCELLED):
            raise CommandError(last.error)

    def describe(self, model: TrainedModel) -> None:
        self.stdout.write(
            f"{model.title}, model {model.pk}: {model.relevant:,} relevant and {model.irrelevant:,} irrelevant papers."
        )
        if model.unscored_share:
            self.stdout.write(f"It cannot score about {model.unscored_share:.1%} of the undecided papers.")
        if model.is_likeness:
            self.stdout.write("Its scores are only an order. A cut-off needs relevant and irrelevant papers.")
            return
        if not model.metrics:
            self.stdout.write("Cross-validation needs two papers of each kind.")
            return
        self.stdout.write("Cross-validated, with each paper scored by classifiers that had not seen it:")
        for name, measure in MEASURES.items():
            if name not in SELF_FULFILLING:
                self.stdout.write(f"  {measure.heading:<20} {model.metrics[name]:.3f}")
        provisional = ", provisional until more decisions back it" if model.cutoff_is_provisional else ""
        self.stdout.write(f"Cut-off for {model.target_recall:.1%} recall: {model.cutoff:.3f}{provisional}.")

    def compare(self, report: Report) -> None:
        for verdict in comparison(report.results)["verdicts"]:
            self.stdout.write(verdict)
        for method in report.results["refused"]:
            self.stdout.write(f"{method['title']} could not be tested: {method['problem']}")

    def say_what_is_in_use(self, model: TrainedModel) -> None:
        topic = Topic.objects.get(pk=model.topic_id)
        if topic.model and (topic.model == model or (topic.model.recipe == model.recipe and not topic.pinned)):
            self.stdout.write("It is in use.")
        else:
            self.stdout.write(f"{topic.model} stays in use. Promote this one with --promote, or on the Models page.")
