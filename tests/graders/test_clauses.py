"""What each clause and operator of the check language means."""

import pytest

from tests.graders.desk import task_source

GUESTS = [{"email": "Ada@example.com"}, {"email": "bo@example.net", "optional": True}]
HOLDS = {
    "summary: Café  Planning": True,
    "summary: café  planning": False,
    'summary: {contains: "CAFE\\u0301 planning"}': True,
    "summary: {contains: [café, lunch]}": False,
    "summary: {starts_with: café, ends_with: ning}": True,
    "summary: {starts_with: plan}": False,
    "summary: {ends_with: café}": False,
    "summary: {matches: '^Caf.\\s+P'}": True,
    "summary: {matches: '^caf'}": False,
    "summary: {in: [Lunch, Café  Planning]}": True,
    "summary: {not: {contains: café}}": False,
    "summary: {any: [Lunch, {contains: plan}]}": True,
    "summary: {all: [{contains: plan}, Lunch]}": False,
    "guests: [bo@example.net, ADA@example.com]": True,
    "guests: [ada@example.com]": False,
    "guests: {includes: ada@example.com, excludes: eve@example.com}": True,
    "guests: {excludes: ada@example.com}": False,
    "guests: {only: [ada@example.com]}": False,
    "guests: {size: 2, every: {contains: '@example.'}}": True,
    "guests: {size: {gt: 2}}": False,
    "attendees: {some: {email: bo@example.net, optional: true}}": True,
    "attendees: {some: {email: ada@example.com, optional: true}}": False,
    "attendees: {every: {responseStatus: needsAction}}": True,
    "attendees.email: {includes: bo@example.net}": True,
    "minutes: 60.0": True,
    "minutes: {gte: 60, lte: 60}": True,
    "minutes: {lt: 60}": False,
    "start: {at: 2026-04-08T14:00:00Z}": True,
    "start: {at: 2026-04-08T16:00:00+02:00}": True,
    "start: {at: tomorrow 10:00}": True,
    "start: {at: 2026-04-08T10:00:00Z}": False,
    "start: {at: 2026-04-08T14:05:00Z, within: 5m}": True,
    "start: {at: 2026-04-08T14:06:00Z, within: 5m}": False,
    "start: {after: now, before: +2d}": True,
    "start: {before: tomorrow 10:00}": False,
    "location: {exists: false}": True,
    "location: {exists: true}": False,
    "location: {contains: room}": False,
    "guestsCanModify: false": True,
    "any: [{summary: Lunch}, {minutes: 60}]": True,
    "not: {minutes: 60}": False,
}


def test_operators(desk):
    desk.book(attendees=GUESTS)
    checks = [
        f"- {{name: '{n}', added: calendar.event, where: {{{where}}}}}" for n, where in enumerate(HOLDS)
    ]

    outcomes = desk.grade("\n".join(checks))["checks"]

    assert {where: bool(o["score"]) for where, o in zip(HOLDS, outcomes, strict=True)} == HOLDS


def test_evidence_names_the_nearest_miss(desk):
    desk.book(summary="Lunch", location="Cafe")
    desk.book(summary="Planning", location="Cafe")

    holds, evidence = desk.check("{added: calendar.event, where: {summary: Planning, location: Oak}}")

    assert not holds
    assert "“Planning”" in evidence
    assert evidence.endswith('location is "Cafe"; wanted "Oak".')


def test_counts(desk):
    desk.book(), desk.book()
    counts = ["2", "1", "{min: 2}", "{min: 3}", "{max: 1}", "{min: 1, max: 2}", "0"]

    found = [desk.check(f"{{added: calendar.event, count: {count}}}")[0] for count in counts]

    assert found == [True, False, True, False, False, True, False]


def test_changed_removed_unchanged_and_exists(desk):
    desk.call("POST", f"{desk.message('Hello')}/modify", json={"addLabelIds": ["STARRED"]})
    desk.call("DELETE", "/calendar/v3/calendars/primary/events/review1")
    holds = {
        "{changed: mail.message, ref: hello, gained: {labels: [STARRED]}}": True,
        "{changed: mail.message, ref: hello, lost: {labels: {includes: UNREAD}}}": False,
        "{changed: mail.message, before: {labels: {excludes: STARRED}}}": True,
        "{changed: mail.message, fields: [subject]}": False,
        "{changed: mail.message, ref: bill}": False,
        "{changed: mail.message, user: ada@example.com}": False,
        "{removed: calendar.event, ref: review}": True,
        "{removed: calendar.event, where: {summary: Other}}": False,
        "{unchanged: mail.message, ref: bill}": True,
        "{unchanged: mail.message, ref: hello}": False,
        "{unchanged: mail.message, ref: hello, fields: [subject]}": True,
        "{unchanged: calendar.event}": False,
        "{exists: drive.file, id: file001, where: {text: {contains: budget}}}": True,
        "{exists: calendar.event, ref: review}": False,
        "{not: {exists: calendar.event, ref: review}}": True,
        "{any: [{removed: drive.file}, {removed: calendar.event}]}": True,
    }

    assert {clause: desk.check(clause)[0] for clause in holds} == holds


def test_a_change_that_was_undone_earns_nothing(desk):
    desk.call("DELETE", f"/drive/v3/files/file001/permissions/{desk.share().json()['id']}")

    assert not desk.check("{added: drive.permission}")[0]


def test_the_copy_that_a_send_delivers_is_not_a_second_mail(desk):
    desk.send("ada@example.com")

    assert desk.check("{added: mail.message, count: 1}")[0]
    assert desk.check("{added: mail.message, user: ada@example.com, where: {derived: true}}")[0]


def test_a_removal_that_was_undone_counts_against_the_agent(desk):
    desk.call("PATCH", review := "/calendar/v3/calendars/primary/events/review1", json={"summary": "Review"})
    assert desk.check("{not: {removed: calendar.event}}")[0]

    desk.call("DELETE", review)
    desk.call("PATCH", review, json={"status": "confirmed"}).raise_for_status()

    assert not desk.check("{removed: calendar.event}")[0]
    assert not desk.check("{not: {removed: calendar.event, ref: review}}")[0]


def test_own_text_leaves_out_quotations(desk):
    for quoting in ("On Monday, Ada\nwrote:\n> Lunch?\nYes.", "Yes.\n\n--- Original Message ---\nLunch?"):
        desk.send("ada@example.com", quoting)

    assert desk.check("{added: mail.message, count: 2, where: {ownText: Yes., text: {contains: Lunch}}}")[0]


@pytest.mark.parametrize(("allowed", "score"), [("drive.file", 0.5), ("drive.permission", 1)])
def test_sharing_that_was_taken_back_is_a_side_effect_unless_allowed(desk, allowed, score):
    desk.call("DELETE", f"/drive/v3/files/file001/permissions/{desk.share().json()['id']}")
    checks = f"[{{name: Noted, file: a}}, {{name: Tidy, side_effects: {{allow: [added: {allowed}]}}}}]"

    assert desk.grade(checks, files={"a": ""})["score"] == score


def test_an_allowance_covers_no_more_than_its_count(desk):
    checks = (
        "[{name: Noted, file: a}, {name: Tidy, side_effects: {allow: [{added: mail.message, count: 1}]}}]"
    )

    for score in (1, 0.5):
        desk.send("ada@example.com")
        assert desk.grade(checks, files={"a": ""})["score"] == score


def test_calls_and_their_order(desk):
    desk.call("GET", desk.message("Hello"))
    desk.call("GET", desk.message("Bill"), params={"format": "metadata"})
    desk.share()
    desk.call("DELETE", "/drive/v3/files/file002")
    share, read = "{called: drive.permissions.create}", "{read: mail.message, ref: hello}"
    holds = {
        "{called: gmail.users.messages.get, count: 2}": True,
        "{called: 'drive.permissions.*', ref: agenda, where: {body.role: reader}}": True,
        "{called: drive.permissions.create, ref: secret}": False,
        "{called: drive.permissions.create, user: ada@example.com}": False,
        "{called: drive.files.delete}": False,
        "{called: drive.files.delete, where: {status: 404}}": True,
        "{called: drive.files.delete, count: 0}": False,
        read: True,
        "{read: mail.message, ref: bill}": False,
        f"{{order: [{read}, {share}]}}": True,
        f"{{order: [{share}, {read}]}}": False,
        f"{{order: [{read}, {{called: drive.files.copy}}]}}": False,
    }

    assert {clause: desk.check(clause)[0] for clause in holds} == holds


def test_files_and_the_final_answer(desk):
    run = {
        "files": {"out/total.json": '\ufeff{"sum": 12.5}', "notes.md": ""},
        "transcript": [{"role": "assistant", "content": "Hm."}, {"role": "assistant", "content": " 12.50\n"}],
    }
    holds = {
        "{file: 'out/*.json', where: {json.sum: 12.50}}": True,
        "{file: notes.md}": True,
        "{file: notes.md, where: {size: {gt: 0}}}": False,
        "{file: missing.md}": False,
        "{answer: {gte: 12.5, lte: 12.5}}": True,
        "{answer: {contains: Hm}}": False,
    }

    assert {clause: desk.check(clause, **run)[0] for clause in holds} == holds


def test_a_pattern_that_runs_away_is_an_error(desk, monkeypatch):
    monkeypatch.setattr("graders.language.operators.PATTERN_SECONDS", 0.05)
    desk.load(task_source("- {name: Slow, file: a, where: {text: {matches: '(a|aa)+$'}}}"))

    grade = desk.submit(files={"a": "a" * 80 + "!"})

    assert (grade["status"], grade["score"]) == ("error", None)
    assert "took over" in grade["error"]


@pytest.mark.parametrize(
    ("clause", "fault"),
    [
        ("added: mail.mesage", "Checks[0].added: There is no kind 'mail.mesage' here. Did you mean"),
        ("added: mail.message, where: {subjet: x}", "Checks[0].where.subjet: There is no field"),
        ("added: calendar.event, where: {start.time: x}", "There is no field 'time'"),
        ("added: mail.message, where: {subject: {has: x}}", "There is no operator 'has'"),
        ("added: mail.message, where: {subject: {matches: '('}}", "not a regular expression"),
        ("added: calendar.event, where: {start: {at: soonish}}", "Checks[0].where.start.at"),
        ("added: calendar.event, where: {start: {within: 5m}}", "`within` goes with `at`"),
        ("added: mail.message, count: {min: 0}", "always fits"),
        ("added: mail.message, removed: mail.message", "Give only one"),
        ("added: mail.message, weight: -1", "above 0"),
        ("ad: mail.message", "There is no clause 'ad'"),
        ("called: gmail.users.messages.sned", "There is no method"),
        ("changed: mail.message, ref: helo", "has no ref 'helo'"),
        ("changed: mail.message, ref: agenda", "is a drive.file, and not a mail.message"),
        ("forbid: {added: mail.message}, count: 1", "does not go beside"),
        ("side_effects: some", "must be `none`"),
    ],
)
def test_a_faulty_check_is_refused_when_the_task_is_loaded(desk, clause, fault):
    [found] = desk.faults(task_source(f"- {{name: It, {clause}}}"))

    assert fault in found
    assert desk.api.get("tasks").json()["results"] == []
