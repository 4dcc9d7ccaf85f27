import pytest
from django.test import Client

from classification.topics.deciding import decide
from tests.factories import PASSWORD, add_paper
from triage_site.accounts.links import first_admin_path, password_path
from triage_site.accounts.models import User


def set_password(link, client=None):
    client = client or Client()
    form = client.get(link, follow=True)
    return client.post(form.request["PATH_INFO"], {"new_password1": PASSWORD, "new_password2": PASSWORD})


def new_token(client):
    return client.post("/account/", {"action": "token", "name": "script"}, follow=True).context["secret"]


def works(token):
    return Client().get("/api/topics/", headers={"Authorization": f"Token {token}"}).status_code == 200


def change(admin, user, action):
    return admin.post(f"/team/{user.pk}/", {"action": action}, follow=True)


def test_the_first_admins_link_works_once(db, client):
    path, account = first_admin_path(), {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}
    assert client.post("/welcome/guess/", account).status_code == 403
    assert client.post(path, account).status_code == 302
    assert client.get("/team/").status_code == 200
    assert Client().post(path, account | {"username": "eve"}).status_code == 403
    assert first_admin_path() is None


def test_an_invitation_gives_a_role_and_topics_and_works_once(topic, client_for, client):
    invited = client_for("admin").post(
        "/team/", {"username": "Ann", "role": "viewer", "topics": [topic.pk]}, follow=True
    )
    link = invited.context["link"]
    assert set_password(link, client).status_code == 302
    assert client.get(f"/topics/{topic.pk}/queue/").status_code == 200
    assert "no longer works" in set_password(link).text
    assert Client().post("/login/", {"username": "ann", "password": PASSWORD}).status_code == 302


@pytest.mark.parametrize("actions", [["reset"], ["deactivate", "reactivate"]])
def test_only_the_new_link_lets_someone_back_in(client_for, actions):
    ann, admin = client_for("curator"), client_for("admin")
    token, old_link = new_token(ann), password_path(User.objects.get(username="curator"))
    link = [change(admin, ann.user, action) for action in actions][-1].context["link"]
    assert (ann.get("/").status_code, works(token)) == (302, False)
    assert Client().post("/login/", {"username": "curator", "password": PASSWORD}).status_code == 200
    assert "no longer works" in set_password(old_link).text
    assert set_password(link).status_code == 302


def test_an_invitation_ends_with_deactivation(client_for):
    admin = client_for("admin")
    link = admin.post("/team/", {"username": "ann", "role": "viewer"}, follow=True).context["link"]
    change(admin, User.objects.get(username="ann"), "deactivate")
    assert "no longer works" in set_password(link).text


def test_an_admin_revokes_tokens_and_leaves_the_login(client_for):
    ann, admin = client_for("curator"), client_for("admin")
    token = new_token(ann)
    assert works(token) and "Revoke 1 token" in admin.get("/team/").text
    change(admin, ann.user, "revoke-tokens")
    assert (ann.get("/").status_code, works(token)) == (200, False)


def test_reloading_repeats_nothing_and_shows_no_secret_again(page_for, person):
    page, ann = page_for("admin"), person("curator")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/team/")
    page.get_by_role("button", name="Reset password").click()
    link = page.locator("#link").input_value()
    page.reload()
    assert (page.locator("#link").count(), set_password(link).status_code) == (0, 302)
    page.goto("/account/")
    page.get_by_label("What it is for").fill("script")
    page.get_by_role("button", name="Create token").click()
    token = page.locator("#secret").input_value()
    page.reload()
    assert (page.locator("#secret").count(), page.user.api_tokens.count(), works(token)) == (0, 1, True)
    assert User.objects.get(pk=ann.pk).check_password(PASSWORD)


def test_a_leaver_is_shut_out_and_their_decisions_stay(topic, client_for):
    ann, admin, paper = client_for("curator"), client_for("admin"), add_paper(topic)
    decide(topic, {paper.pk: "relevant"}, ann.user.pk)
    token = new_token(ann)
    admin.post(f"/team/{ann.user.pk}/", {"action": "deactivate"})
    assert ann.get("/").status_code == 302
    assert not works(token)
    assert topic.current_memberships.get().decision == "relevant"


def test_an_admin_cannot_lock_themselves_out(client_for):
    admin = client_for("admin")
    assert admin.post(f"/team/{admin.user.pk}/", {"role": "viewer"}).status_code == 403
    assert User.objects.get().role == "admin"


def test_a_token_works_until_it_is_revoked(topic, client_for):
    ann = client_for("curator")
    token = new_token(ann)
    program = Client(enforce_csrf_checks=True, headers={"Authorization": f"Token {token}"})
    url = f"/api/topics/{topic.pk}/papers/{add_paper(topic).paper_id}/decisions/"
    assert program.post(url, {"verdict": "maybe"}).status_code == 201
    ann.post(f"/account/tokens/{ann.user.api_tokens.get().pk}/revoke/")
    assert program.get(url).status_code == 401
