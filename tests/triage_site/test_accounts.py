from django.test import Client

from classification.topics.deciding import decide
from tests.factories import PASSWORD, add_paper
from triage_site.accounts.links import first_admin_path
from triage_site.accounts.models import User


def set_password(link, client=None):
    client = client or Client()
    form = client.get(link, follow=True)
    return client.post(form.request["PATH_INFO"], {"new_password1": PASSWORD, "new_password2": PASSWORD})


def test_the_first_admins_link_works_once(db, client):
    path, account = first_admin_path(), {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}
    assert client.post("/welcome/guess/", account).status_code == 403
    assert client.post(path, account).status_code == 302
    assert client.get("/team/").status_code == 200
    assert Client().post(path, account | {"username": "eve"}).status_code == 403
    assert first_admin_path() is None


def test_an_invitation_gives_a_role_and_topics_and_works_once(topic, client_for, client):
    invited = client_for("admin").post("/team/", {"username": "Ann", "role": "viewer", "topics": [topic.pk]})
    link = invited.context["link"]
    assert set_password(link, client).status_code == 302
    assert client.get(f"/topics/{topic.pk}/queue/").status_code == 200
    assert "no longer works" in set_password(link).text
    assert Client().post("/login/", {"username": "ann", "password": PASSWORD}).status_code == 302


def test_a_reset_ends_the_old_password_and_sessions(client_for):
    ann, admin = client_for("curator"), client_for("admin")
    link = admin.post(f"/team/{ann.user.pk}/", {"action": "reset"}).context["link"]
    assert ann.get("/").status_code == 302
    assert set_password(link).status_code == 302


def test_a_leaver_is_shut_out_and_their_decisions_stay(topic, client_for):
    ann, admin, paper = client_for("curator"), client_for("admin"), add_paper(topic)
    decide(topic, {paper.pk: "relevant"}, ann.user.pk)
    token = ann.post("/account/", {"action": "token", "name": "script"}).context["secret"]
    admin.post(f"/team/{ann.user.pk}/", {"action": "deactivate"})
    assert ann.get("/").status_code == 302
    assert Client().get("/api/topics/", headers={"Authorization": f"Token {token}"}).status_code == 401
    assert topic.papers.get().decision == "relevant"


def test_an_admin_cannot_lock_themselves_out(client_for):
    admin = client_for("admin")
    assert admin.post(f"/team/{admin.user.pk}/", {"role": "viewer"}).status_code == 403
    assert User.objects.get().role == "admin"


def test_a_token_works_until_it_is_revoked(topic, client_for):
    ann = client_for("curator")
    token = ann.post("/account/", {"action": "token", "name": "script"}).context["secret"]
    program = Client(enforce_csrf_checks=True, headers={"Authorization": f"Token {token}"})
    url = f"/api/topics/{topic.pk}/papers/{add_paper(topic).paper_id}/decisions/"
    assert program.post(url, {"verdict": "maybe"}).status_code == 201
    ann.post(f"/account/tokens/{ann.user.api_tokens.get().pk}/revoke/")
    assert program.get(url).status_code == 401
