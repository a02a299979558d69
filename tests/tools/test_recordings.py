"""Calls that were recorded from HANDBOOK's own mail server, replayed against ours."""

import json
import re
from datetime import UTC, datetime

import pytest

from tests.support.tools import shared_data

OPTIONS = {
    "now": datetime(2026, 3, 16, 12, tzinfo=UTC),
    "clock": "frozen",
    "rules": {"local_delivery": False},
    "toolsets": ["google_mail_all", "google_mail_state"],
}


def found(*ids):
    return lambda ours, theirs: (
        ([one["email_id"] for one in ours["emails"]], ours["warnings"]) == ([*ids], [])
    )


def with_ben_in_cc(ours, theirs):
    for mail in theirs.get("emails") or [theirs["email"]]:
        if mail["email_id"] == "33":
            mail["cc" if "cc" in mail else "cc_addr"] = "ben@example.com"
    return ours == theirs


# Each line that differs on purpose, with what we answer instead. docs/mcp.md gives the reasons.
DIFFERENCES = {
    "flat": {
        62: found("4", "5", "10", "9", "memo-a", "1", "0012", "8", "6", "7"),  # Negated phrases work.
        65: found("1", "0012", "6", "7"),  # Brackets work.
        121: with_ben_in_cc,  # Reply-all keeps the To recipients.
        218: with_ben_in_cc,
    },
    "multi": {},
}


def comparable(result, is_error, *, library_wording):
    """Without what the recordings' own notes call volatile."""
    if library_wording:
        return is_error or (result.keys(), result.get("status"))
    return json.loads(re.sub("<[0-9a-f-]{36}@mail-mcp.local>", "<new>", json.dumps(result)))


@pytest.mark.parametrize("name", DIFFERENCES)
def test_the_recordings_replay(world_of, tools_of, stdio_tools, name):
    folder = shared_data("mail-tools-recordings")
    world = world_of(folder / f"{name}.seed.json", **OPTIONS)
    # Only stdio can attach files by their paths.
    tools = stdio_tools(world, folder) if name == "flat" else tools_of(world)
    calls = [json.loads(line) for line in (folder / f"{name}.calls.jsonl").read_text().splitlines()]

    for number, call in enumerate(calls, 1):
        answer = tools.call(call["tool"], call["arguments"])
        text = answer.content[0].text
        assert answer.is_error == call["is_error"], (number, text)
        wording = "validation error" in json.dumps(call["result"])
        ours = comparable(
            text if answer.is_error else json.loads(text), answer.is_error, library_wording=wording
        )
        theirs = comparable(call["result"], call["is_error"], library_wording=wording)
        if differs := DIFFERENCES[name].get(number):
            assert ours != theirs, number
            assert differs(ours, theirs), (number, ours)
        else:
            assert ours == theirs, (number, call["arguments"])

    assert {call["tool"] for call in calls} == tools.listed().keys()
    assert [call.method for call in world.calls()] == [call["tool"] for call in calls]
