"""The real CLI on a live world: it takes today from its own clock."""

import json

import pytest

SEED = """
users:
  - email: sam@example.com
    mail: [{from: ada@example.com, subject: Send the budget, body: By Friday., labels: [INBOX, UNREAD]}]
    events:
      - {summary: Offsite, start: yesterday, duration: 3d, location: Lodge, attendees: ada@example.com}
      - {summary: Stand-up, start: +2d 09:00, duration: 15m, recurrence: "RRULE:FREQ=DAILY"}
    tasks: [{title: Read the agenda, due: +3d}, {title: Done already, status: completed}]
  - email: ada@example.com
"""


@pytest.fixture
def world(make_world):
    return make_world(SEED)


@pytest.fixture
def run(gws, world):
    cli = gws(world)
    yield lambda *arguments: json.loads(cli(*arguments, "--format", "json").stdout)
    # Some of these commands only warn when a call fails.
    assert {call.status for call in world.calls()} == {200}


def test_agenda_and_insert_with_meet(run, world):
    assert [event["summary"] for event in run("calendar", "+agenda", "--week")["events"]][:2] == [
        "Offsite",
        "Stand-up",
    ]
    times = ["--start", "2030-01-07T09:00:00-05:00", "--end", "2030-01-07T09:30:00-05:00"]
    event = run("calendar", "+insert", "--summary", "Sync", *times, "--attendee", "ada@example.com", "--meet")
    assert (event["start"]["dateTime"], event["hangoutLink"][:24]) == (
        "2030-01-07T14:00:00Z",
        "https://meet.google.com/",
    )
    assert [change["user"] for change in world.diff()["added"]] == ["sam@example.com", "ada@example.com"]


def test_the_workflow_reports(run):
    report = run("workflow", "+standup-report")
    assert [meeting["summary"] for meeting in report["meetings"]] == ["Offsite"]
    assert [task["title"] for task in report["tasks"]] == ["Read the agenda"]
    meeting = run("workflow", "+meeting-prep")
    assert (meeting["location"], meeting["attendees"][0]["email"]) == ("Lodge", "ada@example.com")
    digest = run("workflow", "+weekly-digest")
    assert (digest["unreadEmails"], digest["meetings"][1]["summary"]) == (1, "Stand-up")


def test_email_to_task(run, world):
    [message] = world.client("gmail").users().messages().list(userId="me").execute()["messages"]
    run("workflow", "+email-to-task", "--message-id", message["id"])
    [added] = world.diff()["added"]
    assert added["after"]["title"] == "Send the budget"
    assert added["after"]["notes"].endswith("By Friday.")
