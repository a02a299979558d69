"""The files that HANDBOOK's verifiers read."""

from typing import Any

from worlds.seeding.export import EXPORT_FORMATS, export_as

# For each export: the key that wraps several users' states, and the names that verifiers look for.
FILES = {
    "mailbox": ("mailboxes", ("mailbox.json", "inbox.json")),
    "calendar": ("accounts", ("calendar_data.json", "calendar.json")),
}


def handbook_files() -> dict[str, Any]:
    """By name. The published verifiers know only flat states, so a wrapped one has its default's keys too."""
    files: dict[str, Any] = {}
    for format, (wrapper, names) in FILES.items():
        state = export_as(format)
        files |= dict.fromkeys(names, state.get(wrapper, {}).get("default", {}) | state)
    return files


EXPORT_FORMATS["handbook"] = handbook_files
