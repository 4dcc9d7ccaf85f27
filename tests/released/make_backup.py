"""Made 0.2.0.zip, a backup of a small site in use, and what that site exported of two topics.

It calls 0.2.0's code, so it runs in a checkout of 3d076db:  PYTHONPATH=. python /path/to/make_backup.py
"""

import csv
import io
import os
import socket
from contextlib import redirect_stdout
from datetime import date
from pathlib import Path

import django
import pymupdf

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
socket.gethostname = lambda: "laptop"  # jobs record their host
django.setup()

# ruff: noqa: E402, I001
from django.conf import settings
from django.core.management import call_command

from classification.deciding import decide
from classification.models import Origin, Topic
from classification.promoting import promote, set_pinned
from classification.recipe import Recipe
from classification.refitting import refit_slowly
from classification.reports.running import request_report
from classification.training import request_training
from curation.intake.attaching import attach, set_removed
from curation.intake.duplicates import compare_titles
from curation.intake.importing import Intake
from curation.intake.merging import merge, undo_merge
from curation.intake.models import SavedQuery
from curation.intake.queries import run_soon, save_query
from curation.intake.undoing import remove_from_topic, undo_import
from curation.review import actions, queue
from documents.corrections import correct
from documents.fetching.tasks import start_lookups
from documents.models import Paper, PanelModel
from documents.panel_models import retyping, training
from jobs.models import Job, Queue
from jobs.running import claim, run_next, work_off
from jobs.scheduler import start_periodic_jobs
from tests.factories import PASSWORD, some_text
from tests.literature import Article, serving_literature
from tests.pdfs import make_pdf, to_bytes
from triage_site.accounts.models import ApiToken, User

HERE = Path(__file__).parent
API_TOKEN = "the-token-of-a-test"
LISTED = range(101, 141)  # PMIDs; the even ones are relevant


def title(number):
    return f"Paper {number} on {some_text(number % 2 == 0, -number, 6).lower()}"


def abstract(number):
    return f"{some_text(number % 2 == 0, number, 60)}."


def pdf(number, **options):
    panels = ["gel_blot", "line_chart"] if number % 2 == 0 else ["histogram"]
    figures = [(f"Sox9 in figure of paper {number}. {some_text(number % 2 == 0, number + 500, 15)}.", panels)]
    article = pymupdf.open(stream=make_pdf(title(number), abstract(number), figures=figures, **options))
    article.subset_fonts()  # which are most of its size
    return to_bytes(article)


def sheet(numbers, labelled=True, pmids=True):
    text = io.StringIO()
    rows = [(n if pmids else "", title(n), abstract(n), 1 - n % 2 if labelled else "") for n in numbers]
    csv.writer(text).writerows([("pmid", "title", "abstract", "label"), *rows])
    return text.getvalue().encode()


def add(topic, user, name, content):
    intake = Intake(topic.imports.create(name=name, user=user))
    intake.add_file(name, io.BytesIO(content))
    return intake.batch


def paper(number):
    return Paper.objects.filter(title=title(number)).earliest("pk")


def place(topic, number):
    return topic.memberships.get(paper=paper(number))


def person(name, role, **fields):
    user = User(username=name, role=role, **fields)
    user.set_password(PASSWORD)
    user.save()
    return user


def import_papers():
    add(limbs, ada, "january.csv", sheet(LISTED[:12]))
    add(limbs, ada, "january and february.csv", sheet(LISTED[:20]))  # cumulative: it repeats the first
    add(limbs, ann, "unread.csv", sheet(LISTED[20:], labelled=False))
    mistake = add(limbs, ann, "mistake.csv", sheet(range(201, 205)))
    add(limbs, ada, "march.csv", sheet(range(211, 215)))
    add(limbs, ann, "no identifiers.csv", sheet(range(301, 309), labelled=False, pmids=False))
    add(blind, ada, "screening.csv", sheet(LISTED[10:30], labelled=False))
    for number in (402, 403, 404):
        add(limbs, ann, f"paper {number}.pdf", pdf(number))
    add(limbs, ann, "broken.pdf", b"%PDF-1.7 and no more")
    work_off()
    undo_import(mistake, ann)
    attach(paper(102), "attached.pdf", io.BytesIO(pdf(102, doi="")), is_supplement=False)
    wrong = attach(paper(104), "wrong supplement.pdf", io.BytesIO(pdf(405, doi="")), is_supplement=True)
    save_query(SavedQuery(topic=limbs, term="somite", since=date(2019, 1, 1)))
    work_off()
    set_removed(wrong, True)
    correct(paper(402).figures.get().panels.first().pk, "plate", ann)
    remove_from_topic(limbs, [place(limbs, 139).pk], ada.pk)


def curate():
    def says(user, number, verdict, topic=limbs, **options):
        return actions.decide_paper(topic, place(topic, number), user, verdict, **options)

    for number, verdict in {122: "relevant", 123: "irrelevant", 124: "maybe", 402: "relevant"}.items():
        says(ann, number, verdict)
    says(ann, 101, "relevant")  # against its imported label
    says(ann, 126, "irrelevant"), says(ann, 126, "relevant")
    actions.take_back(limbs, ann, batch=says(ann, 127, "relevant"))
    says(ann, 128, "relevant"), says(bo, 128, "irrelevant")
    says(ann, 130, "relevant"), says(bo, 130, "irrelevant"), says(ada, 130, "relevant", settles=True)
    decide(limbs, {place(limbs, number).pk: "irrelevant" for number in (131, 133)}, bo.pk, Origin.RANKED)
    for number, verdict in {134: "relevant", 135: "irrelevant"}.items():
        queue.draw(limbs.papers.filter(paper=paper(number)), bo.pk)
        says(bo, number, verdict)
    queue.draw(limbs.papers.filter(paper=paper(136)), bo.pk)
    queue.take(place(limbs, 137).pk, ann.pk)
    actions.add_note(place(limbs, 122), ann, "See the “limb bud” at E10.5")
    actions.add_tags(place(limbs, 122), ["in situ", "β-gal"])
    for number in LISTED[10:18]:
        says(ann, number, "irrelevant" if number % 2 else "relevant", blind)
    says(bo, 112, "irrelevant", blind)
    actions.add_note(place(blind, 112), bo, "Not in the mouse")

    says(ann, 302, "relevant")
    actions.add_note(place(limbs, 302), ann, "This note moves with a merge")
    merge(paper(138).pk, paper(302).pk, ann.pk)
    says(bo, 303, "irrelevant")
    undo_merge(merge(paper(125).pk, paper(303).pk, bo.pk), bo.pk)
    # What a bulk decision did when a worker had merged the paper just before: it stayed on the absorbed paper.
    merge(paper(140).pk, paper(304).pk)
    decide(limbs, {place(limbs, 304).pk: "relevant"}, ann.pk)
    work_off()


def train():
    request_training(limbs, Recipe.of(), ada.pk)
    pinned = request_training(blind, Recipe.of("nb"), ada.pk)
    work_off()
    promote(pinned)
    set_pinned(blind, True)
    work_off()


def leave_jobs_waiting():
    add(limbs, ann, "paper 406.pdf", pdf(406))
    run_next([Queue.PDF])  # which leaves its panels to be typed, and its paper to be identified
    add(limbs, ann, "paper 408.pdf", pdf(408))
    add(limbs, ada, "april.csv", sheet(range(221, 225)))
    undo_import(limbs.imports.get(name="march.csv"), ada)
    request_training(limbs, Recipe.of("nb"), ada.pk)
    request_report(limbs, [Recipe.of("nb")], folds=2, rounds=1)
    refit_slowly.enqueue(limbs.pk)
    compare_titles.enqueue(limbs.pk)
    run_soon(limbs.saved_queries.get())
    training.start_training(PanelModel())
    retyping.promote(None)
    paper(121).lookups.update(due_at=limbs.created_at)
    start_lookups()
    Job.objects.filter(state=Job.State.DONE, args=[]).delete()
    start_periodic_jobs()
    decide(limbs, {place(limbs, 129).pk: "irrelevant"}, ann.pk)
    claim([Queue.PANELS])


with serving_literature() as literature:
    settings.SERVICE_URLS = {name: f"{literature.url}/{name.lower()}/" for name in settings.SERVICE_URLS}
    literature.articles = [Article(str(n), title(n), abstract(n), entities=[("mouse", "Species")]) for n in LISTED]
    literature.articles.append(Article("502", "A somite study that the saved query found", abstract(502)))
    call_command("migrate", verbosity=0)
    ada, ann, bo = person("ada", "admin"), person("ann", "curator"), person("bo", "curator")
    ApiToken.objects.create(user=ann, name="A script", digest=ApiToken.digest_of(API_TOKEN))
    gone = person("gone", "curator", is_active=False)
    ApiToken.issue(gone, "An old script")
    limbs = Topic.objects.create(
        name="Limbs", description="Gene expression in the mouse embryo", highlight_words="limb"
    )
    blind = Topic.objects.create(name="Blind", blind=True, target_recall=0.9)
    for topic in (limbs, blind):
        topic.team.add(ann, bo, gone)
    limbs.team.add(person("vi", "viewer"))
    Topic.objects.create(name="Archived", archived=True)
    for step in (import_papers, curate, train, leave_jobs_waiting):
        step()
    (HERE / "0.2.0.zip").unlink(missing_ok=True)
    call_command("backup", str(HERE / "0.2.0.zip"))
    for topic in (limbs, blind):
        with (HERE / f"0.2.0-{topic.name.lower()}.csv").open("w") as file, redirect_stdout(file):
            call_command("export", "--topic", topic.name)
