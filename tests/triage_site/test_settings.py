import re

from django.conf import settings


def test_the_manual_lists_every_setting():
    source = (settings.PACKAGE / "settings.py").read_text()
    names = re.findall(r'env\("(\w+)"', source) + [f"FIGTRIAGE_{name}_URL" for name in settings.SERVICE_URLS]
    manual = (settings.SOURCE / "docs" / "settings.md").read_text()
    assert set(re.findall(r"^\| `(FIGTRIAGE_\w+|DATABASE_URL|REDIS_URL)`", manual, re.MULTILINE)) == set(names)
