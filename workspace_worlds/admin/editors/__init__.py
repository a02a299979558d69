"""How each list of the seed format is edited. `sections` declares them all; the rest is machinery."""

from workspace_worlds.admin.editors.base import Editor
from workspace_worlds.admin.editors.sections import EDITORS, SETTINGS, USERS

__all__ = ["EDITORS", "SETTINGS", "USERS", "Editor"]
