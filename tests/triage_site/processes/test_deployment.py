"""The compose file, its commands as plain processes, and the installed package."""

import re
import subprocess
import sys
from contextlib import ExitStack

import pytest
import requests
import yaml
from django.core.management import get_commands

from jobs.models import Queue
from tests.installation import REPOSITORY, Installation
from tests.servers import S3, program
from tests.triage_site.processes.team import Team

COMPOSE_FILE = REPOSITORY / "docker-compose.yml"
SERVICES = yaml.safe_load(COMPOSE_FILE.read_text())["services"]
PACKAGES = {"triage_site", "curation", "classification", "documents", "jobs"}


def python(*arguments):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_compose_file_is_valid_serves_every_queue_and_has_no_default_secret():
    python("-m", "check_jsonschema", "--builtin-schema", "vendor.compose-spec", COMPOSE_FILE)
    assert all("healthcheck" in service for service in SERVICES.values())
    commands = [service.get("command", [])[:2] for service in SERVICES.values() if "profiles" not in service]
    assert all(["worker", queue] in commands for queue in Queue.values)
    settings = [setting for service in SERVICES.values() for setting in service.get("environment", {}).items()]
    secrets = [value for name, value in settings if re.search("PASSWORD|SECRET|KEY", name)]
    assert secrets
    assert all(re.match(r"\$\{\w+:\?", value) for value in secrets)


def test_the_help_lists_every_command_of_ours(tmp_path):
    ours = {name for name, app in get_commands().items() if app.partition(".")[0] in PACKAGES}
    listed = set(re.findall(r"^  (\w+)  ", Installation(tmp_path).run("--help").stdout, re.MULTILINE))
    assert ours <= listed <= get_commands().keys()


@pytest.mark.processes
def test_the_compose_commands_work_with_no_shared_disk(postgres, redis, tmp_path):
    """Each process has a home of its own, as on a machine of its own; two of them read PDFs."""
    commands = [service["command"] for service in SERVICES.values() if "build" in service and "profiles" not in service]
    commands = [command[:2] for command in commands if command[0] != "web"] + [["worker", "pdf"]]
    with ExitStack() as stack:
        settings = stack.enter_context(S3()).new_bucket()
        settings |= {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        web, *others = [
            stack.enter_context(Installation(tmp_path / str(number), **settings)) for number in range(len(commands) + 1)
        ]
        web.start_web()
        assert requests.get(web.first_admin_link()).status_code == 200
        for machine, command in zip(others, commands, strict=True):
            machine.start(*command)
        web.wait_until(lambda: web.count("jobs_worker") == len(commands), "every heartbeat")
        others[0].run("check_heartbeat")
        team = Team(web)

        def both_have_read():
            for pdf in [team.new_pdf() for _ in range(4)]:
                team.upload("paper.pdf", pdf)
            team.wait_for_the_work()
            return len(web.query("SELECT DISTINCT process FROM jobs_job WHERE name = 'read_file'")) == 2

        web.wait_until(both_have_read, "both workers to get a PDF")
        team.assert_nothing_lost_or_doubled()
        assert team.call("GET", "/api/figures/1/image/").content.startswith(b"\xff\xd8")
        assert "0 missing, 0 damaged" in web.run("verify").stderr
        web.run("backup", "backup.zip")
        assert not list(tmp_path.glob("*/home/files"))


def install(requirement, target):
    """Gives the files. Dependencies are those already here: installing them again would take gigabytes."""
    python("-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation", "--target", target, requirement)
    files = [path.relative_to(target) for path in target.rglob("*") if path.is_file()]
    return {path for path in files if not path.parts[0].endswith(".dist-info") and path.suffix != ".pyc"}


@pytest.mark.processes
def test_a_wheel_and_a_git_install_give_a_command_that_works_anywhere(source_copy, tmp_path):
    git = [program("git"), "-C", source_copy, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test", "--no-gpg-sign"]):
        subprocess.run([*git, *step], check=True)
    python("-m", "pip", "wheel", "--no-deps", "--no-index", "--no-build-isolation", "-w", tmp_path, source_copy)
    files = install(next(tmp_path.glob("*.whl")), tmp_path / "wheel")
    assert {path.parts[0] for path in files} == PACKAGES | {"bin"}
    assert install(f"git+file://{source_copy}", tmp_path / "git") == files

    command, path = [tmp_path / "wheel" / "bin" / "figtriage"], str(tmp_path / "wheel")
    with Installation(tmp_path / "elsewhere", command, PYTHONPATH=path, FIGTRIAGE_HOME="home") as site:
        (site.folder / "jobs.py").write_text("raise SystemExit('A file of the user was imported.')")
        site.serve()
        page = requests.get(site.first_admin_link())
        assets = re.findall(r'"(/static/[^"]+)"', page.text)
        assert {requests.get(site.address + asset).status_code for asset in assets} == {200}
        team = Team(site)
        team.upload_pdf()
        team.assert_nothing_lost_or_doubled()
