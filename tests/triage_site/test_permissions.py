"""Every URL, asked for by every kind of user. A new URL fails until its name is in EXPECTED.

Every id in a URL is ID, so a URL about a new kind of thing also needs one such thing in `urls`.
"""

from copy import deepcopy

import pytest
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse

from classification.lifecycle.recipe import Recipe
from classification.lifecycle.training import train_model
from classification.models import Topic
from classification.reports.running import make_report, request_report
from classification.topics.deciding import decide
from curation.intake.merging.merges import merge
from curation.intake.models import Merge
from documents.models import PanelModel
from documents.storage import store
from tests.factories import add_figure, add_paper, add_papers
from triage_site.accounts.models import ApiToken, User

ROLES = ["anonymous", "viewer", "curator", "admin"]

# The least role that may read, the least that may write, and the URLs.
EXPECTED = {
    ("anonymous", "anonymous"): "login set-password health",
    ("nobody", "nobody"): "first-admin",
    ("viewer", "viewer"): """
        logout account revoke-token topics topic ranked-list export topic-paper dashboard paper figure-browser
        figure-image figure-thumbnail figure-zoom figure-card paper-file paper-stars paper-crops crops paper-text
        intake:attention search numbers
    """,
    ("viewer", "curator"): """
        paper-record api-ranked-papers api-ranked-paper api-decisions api-notes api-tags api-undo api-recall api-export
        api-progress api-next api-set-aside api-panel-correction api-curation api-referrals
        api-stars api-star api-crops
    """,
    ("viewer", "admin"): """
        api schema api-topics api-topic api-papers api-paper api-figures api-figure api-figure-image api-methods
        api-rules-list api-rules-detail api-changes
    """,
    ("curator", "curator"): """
        bulk undo-act holds set-aside left-to-read hand-on bulk-tag paper-curation send-paper
        review next-card intake:add intake:retry-import intake:undo-import intake:confirm-columns intake:retry-all
        intake:attach-file intake:retry-paper intake:replace-pmid
        intake:remove-paper intake:bring-back intake:merge intake:tell-apart
        intake:undo-merge intake:remove-file intake:restore-file
        intake:import intake:needs-pdf intake:needs-pdf-export intake:duplicates intake:removed
        intake:api-imports-list intake:api-imports-detail intake:api-imports-columns
        intake:api-imports-files intake:api-imports-retry intake:api-imports-rows intake:api-imports-undo
        intake:api-paper-files-list intake:api-paper-files-detail intake:api-paper-files-remove
        intake:api-paper-files-restore intake:api-merges-list intake:api-merges-detail intake:api-merges-undo
    """,
    ("admin", "admin"): """
        team change-person system change-jobs retry-lookups new-topic edit-topic disagreements settle
        rules edit-rule delete-rule
        intake:queries intake:edit-query intake:run-query intake:delete-query
        intake:api-queries-list intake:api-queries-detail intake:api-queries-run
        models pin-model unpin-model roll-back-model current-training-papers model training-papers promote-model
        delete-model reports report delete-report report-section report-table
        api-models-list api-models-pin api-models-roll-back api-models-unpin api-models-detail api-models-papers
        api-models-promote api-reports-list api-reports-detail
        panel-models promote-shipped-panel-model panel-model promote-panel-model stop-panel-training try-panel-model
    """,
}
LEAST_ROLES = {name: roles for roles, names in EXPECTED.items() for name in names.split()}
ID, OTHER_ID, ABSENT = 900_001, 900_002, 900_003  # beyond any that the database hands out
NOT_IDS = {"other_id": OTHER_ID, "file_format": "csv", "section": "errors", "name": "measures"}
# These answer 404 until the paper is removed, or a sample is drawn.
MAY_BE_ABSENT = {"intake:bring-back", "api-recall"}


def routes(patterns, prefix="", parameters=()):
    for pattern in patterns:
        named = (*parameters, *pattern.pattern.regex.groupindex)
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, f"{pattern.namespace}:" if pattern.namespace else prefix, named)
        else:
            yield f"{prefix}{pattern.name}", named


def with_id(row):
    """A copy of the row, whose id is ID."""
    row.pk, row._state.adding = ID, True
    row.save()
    return row


@pytest.fixture
def topic(db):
    return Topic.objects.create(pk=ID, name="Mouse development")


@pytest.fixture
def urls(topic):
    """Each URL by its name. What it names exists, so a 404 cannot pass for a permission."""
    paper = add_paper(topic, pk=ID).paper
    add_paper(topic, pk=OTHER_ID)
    drawn = add_figure(paper)
    panel, drawn.file = drawn.panels.get(), with_id(drawn.file)
    panel.figure = with_id(drawn)
    with_id(panel)
    relevant, irrelevant = add_papers(topic, 4, relevant=True), add_papers(topic, 4, relevant=False)
    decide(topic, {one.pk: "relevant" for one in relevant} | {one.pk: "irrelevant" for one in irrelevant}, None)
    train_model(topic.trained_models.create(pk=ID, method="nb", automatic=False).pk)
    make_report(request_report(topic, [Recipe.of("nb")], pk=ID, folds=2, rounds=1).pk)
    Merge.objects.filter(pk=merge(ID, add_paper(topic).paper_id).pk).update(id=ID)
    topic.imports.create(pk=ID, name="Pasted").sources.create(pk=ID, content=store(b"1", ""))
    topic.saved_queries.create(pk=ID, term="limb")
    topic.rules.create(pk=ID, name="Limbs", q="limb")
    PanelModel.objects.create(pk=ID, name="retrained")
    ApiToken.objects.create(pk=ID, user=User.objects.create(pk=ID, username="someone"))
    topic.memberships.get(paper=ID).stars.create(pk=ID, user_id=ID, label="Figure 1")
    return addresses()


def addresses(ids=ID, **other_values):
    values = NOT_IDS | other_values
    return {
        name: reverse(name, kwargs={key: values.get(key, ids) for key in parameters})
        for name, parameters in routes(get_resolver().url_patterns)
    }


def statuses(client, url):
    """Each request is rolled back, and a redirect to the login page counts as 401."""
    for method in ("GET", "POST", "PUT", "PATCH", "DELETE"):
        cookies = deepcopy(client.cookies)
        with transaction.atomic():
            reply = client.generic(method, url)
            transaction.set_rollback(True)
        client.cookies = cookies
        yield method, 401 if reply.headers.get("Location", "").startswith("/login/?next") else reply.status_code


def test_every_url_has_an_expectation():
    assert sorted(addresses()) == sorted(LEAST_ROLES)


def test_each_role_gets_what_it_may_and_no_more(topic, urls, client_for):
    wrong = []
    for role in ROLES:
        client = Client() if role == "anonymous" else client_for(role)
        topic.imports.update(user=getattr(client, "user", None))  # curators may undo only their own
        for name, url in urls.items():
            for method, status in statuses(client, url):
                is_allowed = LEAST_ROLES[name][method != "GET"] in ROLES[: ROLES.index(role) + 1]
                is_missed = status == 404 and name not in MAY_BE_ABSENT
                if status != 405 and (is_missed or is_allowed == (status in (401, 403))):
                    wrong.append((role, name, method, status))
    assert not wrong, "\n".join(map(str, wrong))


def test_through_another_topic_things_are_as_good_as_absent(urls, client_for):
    admin, another = client_for("admin"), Topic.objects.create(name="Another").pk
    there, absent = addresses(topic_id=another), addresses(ABSENT, topic_id=another)
    names = [name for name in urls if urls[name] != there[name] != absent[name]]
    assert len(names) > 40
    assert [name for name in names if list(statuses(admin, there[name])) != list(statuses(admin, absent[name]))] == []


def test_a_topic_is_closed_to_those_outside_its_team(topic, urls, client_for):
    outsider = client_for("curator")
    topic.team.clear()
    inside = {name: url for name, url in urls.items() if f"/topics/{topic.pk}/" in url and name != "topic"}
    replies = [(name, *reply) for name, url in inside.items() for reply in statuses(outsider, url)]
    assert [reply for reply in replies if reply[2] not in (403, 404, 405)] == []
    assert outsider.get("/api/topics/").json()["count"] == 0


def test_an_archived_topic_can_be_read_but_not_changed(topic, urls, client_for):
    admin = client_for("admin")
    assert admin.patch(urls["api-topic"], {"archived": True}, "application/json").status_code == 200
    assert admin.get(urls["ranked-list"]).status_code == 200
    for name in ("api-decisions", "bulk", "intake:add", "models", "paper-record"):
        assert admin.post(urls[name], {"verdict": "relevant"}).status_code == 403
    assert admin.post(urls["edit-topic"], {"name": topic.name, "target_recall": 90}).status_code == 302
    assert admin.post(urls["api-decisions"], {"verdict": "relevant"}).status_code == 201
