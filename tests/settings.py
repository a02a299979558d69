import os
import secrets
import tempfile
from pathlib import Path

# The tests never see the developer's own installation, database or Google credentials.
for name in list(os.environ):
    if name.upper().endswith("_PROXY") or name.startswith(
        ("WORLDS_", "GOOGLE_", "DATABASE_URL", "REDIS_URL")
    ):
        del os.environ[name]
os.environ["WORLDS_HOME"] = str(Path(tempfile.gettempdir()) / f"worlds-tests-{secrets.token_hex(4)}")

from workspace_worlds.settings import *  # noqa: E402, F403

SECRET_KEY = secrets.token_urlsafe()
CONTENT_GRACE = 0
