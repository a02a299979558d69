import hashlib
import json

import pytest

from tests.support.world import TestWorld

BASE = """
now: 2026-04-07T12:00:00Z
timezone: America/New_York
groups: [{email: team@example.com, members: [sam@example.com]}]
users:
  - email: sam@example.com
    labels: [Old]
    mail: [{ref: hello, from: ada@example.com, subject: Hello, date: -1d}]
    files: [{ref: shared, name: Shared, type: folder, shared: team@example.com}]
    tasks: [{title: First}]
timeline: [{after: 1h, mail: {from: ada@example.com, to: sam@example.com, subject: From the base}}]
"""
MORE = """
extends: base
groups: [{email: team@example.com, members: [ada@example.com]}]
users:
  - email: ada@example.com
  - email: sam@example.com
    labels: [New]
    mail: [{to: ada@example.com, subject: "Re: Hello", in_reply_to: hello}]
    files: [{name: Plan, parent: shared}, {name: Notes, parent: Shared}]
    events: [{summary: Review, start: tomorrow 09:00}]
    task_lists: [{title: Home}]
    tasks: [{title: Second}]
"""


@pytest.fixture
def load(api):
    api.post("seeds?name=base", content=BASE).raise_for_status()
    return lambda source, name="more": api.post("seeds", params={"name": name}, content=source)


def test_it_adds_to_all_that_its_base_has(load, api, server):
    load(MORE).raise_for_status()
    world = TestWorld(api.post("worlds", json={"seed": "more"}).json()["id"], server)
    world.advance("2h")

    sam = world.export()["users"][0]
    threads = world.client("gmail").users().threads().list(userId="me").execute()["threads"]
    seen_by_ada = world.client("drive", "ada@example.com").files().list().execute()["files"]
    todos = world.client("tasks").tasks().list(tasklist="@default").execute()["items"]

    assert sam["email"] == "sam@example.com"
    assert [label["id"] for label in sam["labels"]] == ["Label_1", "Label_2"]
    assert (len(threads), len({mail.get("number", n) for n, mail in enumerate(sam["mail"])})) == (2, 3)
    assert sam["events"][0]["start"]["dateTime"] == "2026-04-08T09:00:00-04:00"
    assert {file["name"] for file in seen_by_ada} == {"Shared", "Plan", "Notes"}
    assert [todo["title"] for todo in todos] == ["First", "Second"]
    assert [change for change in world.diff()["added"] if change["by"] == "agent"] == []


def test_it_stays_on_its_version_of_the_base_until_it_is_loaded_again(load, api):
    def todos():
        world = api.post("worlds", json={"seed": "more"}).json()["id"]
        return [todo["title"] for todo in api.get(f"worlds/{world}/state").json()["users"][0]["tasks"]]

    assert load("extends: base").json()["version"] == load("extends: base").json()["version"] == 1
    load(BASE.replace("First", "Changed"), "base")
    assert todos() == ["First"]
    assert load("extends: base").json()["version"] == 2
    assert todos() == ["Changed"]


def test_a_base_is_deleted_only_after_its_extensions(load, api):
    load(MORE)

    assert [api.delete(f"seeds/{name}").status_code for name in ("base", "more", "base")] == [409, 204, 204]


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("extends: nothing", "There is no seed 'nothing'"),
        ("{extends: base, users: [{email: team@example.com}]}", "already a user or a group"),
        ("{extends: base, users: [{email: sam@example.com, name: Other}]}", "differs from the seed"),
        ("{extends: base, users: [{email: sam@example.com, mail: [{ref: hello}]}]}", "used twice"),
    ],
)
def test_what_does_not_fit_the_base_is_refused(load, source, complaint):
    answer = load(source)

    assert (answer.status_code, complaint in answer.text) == (400, True), answer.text


def test_shuffled_events_lie_among_those_of_the_base_and_before_any_that_is_added(load, api, server):
    def seed(prefix, **keys):
        events = [{"id": f"{prefix}0000{n}", "start": "2026-04-08 09:00"} for n in range(10)]
        users = [{"email": "sam@example.com", "events": events}]
        return json.dumps({**keys, "event_order": {"shuffled": True}, "users": users})

    load(seed("a", now="2026-04-07T12:00:00Z"), "older").raise_for_status()
    load(seed("b", extends="older")).raise_for_status()
    world = TestWorld(api.post("worlds", json={"seed": "more"}).json()["id"], server)
    events, day = world.client("calendar").events(), {"date": "2026-04-01"}
    events.insert(calendarId="primary", body={"id": "added", "start": day, "end": day}).execute()

    *seeded, last = (event["id"] for event in events.list(calendarId="primary").execute()["items"])

    assert last == "added"
    assert len(seeded) == 20
    assert (
        seeded
        == sorted(seeded, key=lambda id: hashlib.md5(f"sam@example.com/{id}".encode()).hexdigest())[::-1]
    )
    assert {id[0] for id in seeded[:10]} == {"a", "b"}
