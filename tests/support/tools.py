"""Other people's programs that the tests drive."""

import os
import shutil

import pytest


def require(present, what):
    """A developer may lack it; CI may not."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed.")
    return present


def require_tool(name):
    return require(shutil.which(name), name)
