"""Made 0.3.0.zip: the site of 0.2.0.zip after an upgrade and some more work, and what it then exported.

It calls 0.3.0's code, so it runs in a checkout of a4023c9:  PYTHONPATH=. python /path/to/make_later_backup.py
"""

import os
import socket
from contextlib import redirect_stdout
from pathlib import Path

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
socket.gethostname = lambda: "laptop"  # jobs record their host
django.setup()

# ruff: noqa: E402
from django.conf import settings
from django.core.management import call_command

from classification.models import Topic
from curation.routing.handling import set_handling
from curation.stars.starring import add_star
from documents.models import Panel, PanelModel
from jobs.running import work_off
from tests.literature import serving_literature
from triage_site.accounts.models import User

HERE = Path(__file__).parent

with serving_literature() as literature:
    settings.SERVICE_URLS = {name: f"{literature.url}/{name.lower()}/" for name in settings.SERVICE_URLS}
    call_command("restore", HERE / "0.2.0.zip")
    work_off()
    PanelModel.objects.all().delete()  # its weights are 17 MB
    limbs, ann = Topic.objects.get(name="Limbs"), User.objects.get(username="ann")
    accepted = limbs.current_memberships.get(paper__title__startswith="Paper 402")
    add_star(limbs, accepted.paper_id, ann, panel=Panel.objects.filter(figure__paper=accepted.paper).last().pk)
    for field, value in {"stage": "in progress", "assignee": "bo", "accession": "J:402"}.items():
        set_handling(limbs, field, {accepted.pk: value}, ann.pk)
    work_off()
    (HERE / "0.3.0.zip").unlink(missing_ok=True)
    call_command("backup", str(HERE / "0.3.0.zip"))
    with (HERE / "0.3.0-limbs.csv").open("w") as file, redirect_stdout(file):
        call_command("export", "--topic", "Limbs")
