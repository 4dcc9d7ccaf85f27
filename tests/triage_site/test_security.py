import errno
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from documents.models import Paper
from tests.factories import PASSWORD, add_figure
from tests.installation import Installation
from triage_site.accounts.throttling import ADDRESSES_A_NAME
from triage_site.middleware import MAX_REQUEST_BYTES


def log_in(client, username, password, forwarded_for=""):
    credentials = {"username": username, "password": password}
    return client.post(reverse("login"), credentials, headers={"X-Forwarded-For": forwarded_for})


def test_guessing_a_password_pauses_that_name_alone_and_for_a_while(client, person, settings):
    person("curator", "ana")
    person("curator", "ben")
    for guess in range(settings.AXES_FAILURE_LIMIT):
        log_in(client, ["ana", "ANA", " Ana "][guess % 3], "wrong")
    refused = log_in(client, "ana", PASSWORD)
    assert refused.status_code == 429
    assert "pause for 15 minutes" in refused.text
    assert log_in(client, "ben", PASSWORD).status_code == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert log_in(client, "ana", PASSWORD).status_code == 302


@pytest.mark.parametrize(("behind_a_proxy", "from_elsewhere"), [(True, 302), (False, 429)])
def test_behind_a_proxy_a_guesser_pauses_only_their_own_address(
    client, person, settings, behind_a_proxy, from_elsewhere
):
    settings.BEHIND_A_PROXY = behind_a_proxy
    person("curator", "ana")
    for guess in range(settings.AXES_FAILURE_LIMIT):
        log_in(client, "ana", "wrong", f"198.51.100.{guess}, 192.0.2.1")
    assert log_in(client, "ana", PASSWORD, "192.0.2.1").status_code == 429
    assert log_in(client, "ana", PASSWORD, "2001:db8::1").status_code == from_elsewhere


def test_a_new_address_for_each_guess_gains_little(client, person, settings):
    settings.BEHIND_A_PROXY = True
    person("curator", "ana")
    for guess in range(ADDRESSES_A_NAME + settings.AXES_FAILURE_LIMIT):
        log_in(client, "ana", "wrong", f"192.0.2.{guess}")
    assert log_in(client, "ana", PASSWORD, "192.0.2.200").status_code == 429


def test_a_login_wipes_the_count_of_typing_errors(client, person, settings):
    person("curator", "ana")
    for _ in range(2):
        for _ in range(settings.AXES_FAILURE_LIMIT - 1):
            log_in(client, "ana", "wrong")
        assert log_in(client, "ANA", PASSWORD).status_code == 302


def test_cookies_have_names_of_their_own(client, person):
    log_in(client, person("curator").username, PASSWORD)
    assert set(client.cookies) == {"figtriage_session", "figtriage_csrf"}


def test_stored_files_need_a_login_and_are_never_sniffed(client, client_for):
    figure, viewer = add_figure(Paper.objects.create()), client_for("viewer")
    for url in (reverse("figure-image", args=[figure.pk]), reverse("paper-file", args=[figure.file_id])):
        assert client.get(url).url.startswith(reverse("login"))
        assert viewer.get(url).headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize("url", ["/", "/api/", "/login/", "/no-such-page/", "/system/"])
def test_pages_and_error_pages_forbid_foreign_and_inline_scripts(client_for, url):
    policy = client_for("curator").get(url).headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "script-src" not in policy


@pytest.mark.parametrize("accept", ["text/html", "application/json"])
def test_an_upload_past_the_limit_is_refused_unread(client_for, topic, accept):
    reply = client_for("curator").post(
        f"/api/topics/{topic.pk}/imports/", CONTENT_LENGTH=str(MAX_REQUEST_BYTES + 1), HTTP_ACCEPT=accept
    )
    assert reply.status_code == 413
    assert accept in reply.headers["Content-Type"]
    assert "larger than 4 GB" in reply.text


def test_an_upload_to_a_full_disk_says_so_and_leaves_nothing(client_for, topic, monkeypatch, settings):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    upload = {"files": SimpleUploadedFile("a.pdf", b"%PDF-1.4")}
    reply = client_for("curator").post(f"/api/topics/{topic.pk}/imports/", upload)
    assert (reply.status_code, Paper.objects.count()) == (507, 0)
    assert "disk is full" in reply.json()["detail"]
    assert not [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def test_server_mode_passes_djangos_deployment_checks(tmp_path):
    site = Installation(tmp_path, FIGTRIAGE_PUBLIC_URL="https://triage.example.org")
    assert "no issues (0 silenced)" in site.run("check", "--deploy", "--fail-level=WARNING").stdout


@pytest.mark.parametrize(("name", "value"), [("FIGTRIAGE_PUBLIC_URL", "example.org"), ("DATABASE_URL", "mysql://a/b")])
def test_a_mistaken_setting_is_named(tmp_path, name, value):
    assert Installation(tmp_path, **{name: value}).run("verify", check=False).stderr.startswith(f"{name} must")
