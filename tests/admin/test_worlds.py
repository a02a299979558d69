import base64

import pytest

from tests.admin.support import graded, load
from worlds.models import World

STORY = """
now: 2026-04-07T12:00:00Z
timezone: Europe/Oslo
users:
  - email: sam@example.com
    mail:
      - id: 1aaaaaaaaaaaaaaa
        ref: first
        from: Ada <ada@example.com>
        subject: Plan
        labels: [INBOX, UNREAD]
        date: -2h
      - {to: ada@example.com, subject: "Re: Plan", in_reply_to: first, attachments: [{name: a.txt, text: Hi}]}
      - {to: ada@example.com, subject: Later, send_at: +1h}
    calendars: [{id: primary, sharing: {ada@example.com: freeBusyReader}}]
    events:
      - {id: review01, summary: Review, start: today 10:00}
      - {summary: Call, start: today 10:30}
      - {summary: Flight, start: tomorrow 22:00, duration: 4h}
      - {summary: Leave, start: friday, duration: 2d}
    tasks: [{id: pack, title: Pack}]
    files:
      - {id: top, name: Top, type: folder, shared: [ada@example.com]}
      - {id: inner, name: Inner, parent: top, text: Words, shared: [anyone]}
      - {id: own, name: Own, text: Secret}
  - {email: ada@example.com, calendar_list: [{id: sam@example.com}]}
"""
TASK = (
    "---\nid: any\nseed: story\n---\n## Prompt\nDo.\n## Checks\n```yaml\n- {name: A, added: tasks.task}\n```"
)


@pytest.fixture
def world(make_world):
    return make_world(STORY)


@pytest.fixture
def look(member, world):
    return lambda path="", status=200: member.open(f"/admin/worlds/{world.id}/{path}", status)


def test_looking_marks_nothing_as_read_and_logs_no_call(look, world, member):
    before = world.export()

    inbox = look("mail/")
    thread = inbox.follow("Plan")
    look("calendar/")
    file = look("drive/").follow("Inner")

    assert (inbox.texts(".unread .who"), len(thread.texts(".letter"))) == (["Ada 2"], 2)
    assert member.http.get(thread.href("a.txt")).content == b"Hi"
    assert member.http.get(file.href("Download")).content.startswith(b"PK")
    assert (world.calls(), world.export()) == ([], before)


def test_folders_search_and_older_mail(look, make_world, member):
    assert look("mail/?in=scheduled").texts(".subject") == ["Later"]
    assert look("mail/?q=has:attachment").texts(".subject") == ["Re: Plan"]
    assert look("mail/?as=ada@example.com").texts(".subject") == []

    mail = [{"from": "a@example.com", "subject": str(n), "date": f"-{n}m"} for n in range(52)]
    full = make_world({"users": [{"email": "sam@example.com", "mail": mail}]})
    assert member.open(f"/admin/worlds/{full.id}/mail/").follow("Older").texts(".subject") == ["50", "51"]


def test_the_week_is_in_the_users_zone_and_shows_only_what_they_may_see(look):
    week = look("calendar/")
    days = [[title.text for title in day.select("summary strong")] for day in week.soup.select(".day")]

    assert days == [[], ["Review", "Call"], ["Flight"], ["Flight"], [], [], []]
    assert "--top: 630; --bottom: 690; --lane: 1; --lanes: 2" in str(week.soup)
    assert week.texts(".day-head summary") == ["Leave", "Leave"]
    assert set(look("calendar/?as=ada@example.com").texts("summary strong")) == {"Busy"}


def test_the_drive_tree_shows_who_can_see_what(look):
    assert look("drive/").texts("td:nth-child(3)") == [
        "ada@example.com · reader",
        "ada@example.com · reader Anyone with the link · reader",
        "Nobody",
    ]
    assert look("drive/?as=ada@example.com").texts(".group, .file") == [
        "Shared with me",
        "folder Top",
        "article Inner",
    ]
    assert "ada@example.com Reader, through a folder above" in look("drive/inner/").text
    look("drive/own/?as=ada@example.com", 404)


def test_the_diff_is_told_in_words(look, world):
    gmail, events = world.client("gmail").users(), world.client("calendar").events()
    raw = base64.urlsafe_b64encode(b"To: bob@example.com\nSubject: Hello\n\nHi").decode()
    times = {
        side: {"dateTime": f"2026-04-07T{hour}:00:00+02:00"} for side, hour in (("start", 15), ("end", 16))
    }
    rule = {"criteria": {"from": "ada@example.com"}, "action": {"addLabelIds": ["STARRED"]}}
    for request in [
        events.patch(calendarId="primary", eventId="review01", body=times),
        world.client("drive").files().update(fileId="own", body={"name": "Mine", "trashed": True}),
        world.client("drive").files().update(fileId="top", body={"description": "All"}),
        world.client("drive").permissions().delete(fileId="inner", permissionId="anyoneWithLink"),
        gmail.settings().filters().create(userId="me", body=rule),
        gmail.labels().create(userId="me", body={"name": "New"}),
        gmail.messages().modify(
            userId="me", id="1aaaaaaaaaaaaaaa", body={"removeLabelIds": ["INBOX", "UNREAD"]}
        ),
        gmail.messages().send(userId="me", body={"raw": raw}),
        world.client("tasks").tasks().patch(tasklist="@default", task="pack", body={"status": "completed"}),
    ]:
        request.execute()
    world.advance("1h")

    page = look()
    agents, by_itself = (
        [p.text for p in rows.select("li > div > p")] for rows in page.soup.select(".card > .sentences")
    )
    assert sorted(agents) == [
        "Archived “Plan”. Marked it as read",
        "Changed the description of the file “Top”",
        "Completed “Pack”",
        "Created a filter for from: ada@example.com",
        "Created the label “New”",
        "Moved “Review” from Tue 7 Apr 2026, 10:00 UTC+02:00 to Tue 7 Apr 2026, 15:00 UTC+02:00",
        "Renamed “Own” to “Mine”. Moved “Mine” to the trash",
        "Sent “Hello” to bob@example.com",
        "Stopped sharing “Inner” with anyone with the link",
    ]
    assert sorted(by_itself) == ["Received “Later” from sam@example.com", "Sent “Later” to ada@example.com"]
    assert page.texts(".call strong") == [call.method for call in world.calls()]


def test_a_worlds_buttons(look, world, member, team):
    world.client("tasks").tasks().insert(tasklist="@default", body={"title": "Kept"}).execute()
    assert "tasks.tasks.insert" in member.open("/admin/worlds/").text

    assert "2026-04-07 16:00 CEST. 1 timer fired" in look("advance/").submit(to="2 hours").text
    assert "2026-04-08 09:00 CEST" in look("advance/").submit(to="tomorrow 09:00").text
    assert "cannot go back" in look("advance/").submit(to="an hour ago").text
    assert "Added “Kept” to My Tasks" in look().submit("Fork").text
    assert "Kept" in look("save/").submit(name="saved").follow("To-dos").text
    look("reset/").submit()
    assert world.changes() == []
    look("delete/").submit()
    assert World.objects.filter(team=team).count() == 1


def test_a_run_outlives_its_world_and_counts_on_the_overview(member, world, team):
    load(team, STORY)
    graded(team, world.id, TASK)
    world.client("tasks").tasks().insert(tasklist="@default", body={"title": "Done"}).execute()
    run = graded(team, world.id, TASK)
    World.objects.filter(pk=world.id).delete()

    page = member.open("/admin/runs/?result=Passed").follow(run.id)
    assert "Added “Done” to My Tasks" in page.text
    assert page.follow("Mail").texts(".subject") == ["Plan"]
    assert member.open("/admin/").texts(".scores a") == ["any 0.50 1 of 2"]
    assert "Queued" in page.follow("Grade again").submit().text
    assert "1 Waiting for a grade" in member.open("/admin/").text
