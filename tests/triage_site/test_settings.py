import re
import runpy

import pytest
from django.conf import settings


def test_the_manual_lists_every_setting():
    readers = ["triage_site/settings.py", "documents/extraction/panels/device.py"]  # `extract` needs no Django
    source = "".join((settings.SOURCE / path).read_text() for path in readers)
    names = re.findall(r'"(FIGTRIAGE_\w+|DATABASE_URL|REDIS_URL)"', source) + [
        f"FIGTRIAGE_{name}_URL" for name in settings.SERVICE_URLS
    ]
    manual = (settings.SOURCE / "docs" / "settings.md").read_text()
    assert set(re.findall(r"^\| `(FIGTRIAGE_\w+|DATABASE_URL|REDIS_URL)`", manual, re.MULTILINE)) == set(names)


@pytest.mark.parametrize(("name", "value"), [("FIGTRIAGE_TIME_ZONE", "CEST"), ("FIGTRIAGE_LOG_LEVEL", "verbose")])
def test_a_mistyped_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(SystemExit, match=name):
        runpy.run_path(str(settings.PACKAGE / "settings.py"))
