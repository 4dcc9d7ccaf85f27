"""The real settings, in a throwaway home and with every outside service pointed at a closed port on loopback."""

import atexit
import os
import shutil
import tempfile

# A developer's own settings must not lead tests to a real bucket or broker.
# DATABASE_URL is obeyed: tests make a database of their own on that server.
for name in [name for name in os.environ if name.startswith(("FIGTRIAGE_", "AWS_", "REDIS_URL"))]:
    del os.environ[name]
os.environ["FIGTRIAGE_HOME"] = tempfile.mkdtemp(prefix="figtriage-test-")
atexit.register(shutil.rmtree, os.environ["FIGTRIAGE_HOME"], ignore_errors=True)
for service in ("EUTILS", "IDCONV", "PMC", "PUBTATOR", "EUROPEPMC"):
    os.environ[f"FIGTRIAGE_{service}_URL"] = "http://127.0.0.1:9/"

from triage_site.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # the real one is slow on purpose
