"""Writing and reading single events. A name that starts with C and a number is a row of Google's contract."""

import base64
import re
from datetime import datetime

import pytest

from tests.calendar_app.cast import (
    ADA,
    BOB,
    MEETING,
    SAM,
    answers,
    at,
    delete,
    get,
    guests,
    insert,
    listed,
    new_calendar,
    patch,
    share,
    titles,
)
from tests.support.world import refusal

MEET = {"createRequest": {"requestId": "one", "conferenceSolutionKey": {"type": "hangoutsMeet"}}}


def test_a_new_event_has_what_google_fills_in_and_no_more(sam):
    event = insert(sam, attendees=guests(ADA))

    assert re.fullmatch("[0-9a-v]{26}", event["id"])
    eid = base64.b64encode(f"{event['id']} {SAM}".encode()).decode().rstrip("=")
    assert event == {
        "kind": "calendar#event",
        "etag": f'"{int(datetime.fromisoformat(event["updated"]).timestamp()) * 2_000_000}"',
        "id": event["id"],
        "status": "confirmed",
        "htmlLink": f"https://www.google.com/calendar/event?eid={eid}",
        "created": "2026-04-07T12:00:01.000Z",
        "updated": "2026-04-07T12:00:01.000Z",
        "summary": "Review",
        "creator": {"email": SAM, "self": True},
        "organizer": {"email": SAM, "self": True},
        "start": {"dateTime": "2026-04-08T09:00:00-04:00", "timeZone": "America/New_York"},
        "end": {"dateTime": "2026-04-08T10:00:00-04:00", "timeZone": "America/New_York"},
        "iCalUID": f"{event['id']}@google.com",
        "sequence": 0,
        "attendees": [{"email": ADA, "responseStatus": "needsAction"}],
        "reminders": {"useDefault": True},
        "eventType": "default",
    }
    assert get(sam, event["id"]) == event
    assert listed(sam) == [event]


def test_a_secondary_calendar_organizes_its_own_events(sam):
    team = new_calendar(sam)
    event = insert(sam, {"calendarId": team})
    assert event["organizer"] == {"email": team, "displayName": "Team", "self": True}
    assert event["creator"] == {"email": SAM}
    assert base64.urlsafe_b64decode(event["htmlLink"].partition("=")[2] + "==").endswith(b"@g")


def test_every_writable_field_is_kept(sam):
    fields = {
        "id": "abcde12345",
        "description": "<b>Plan</b>",
        "location": "Room 4",
        "colorId": "5",
        "status": "tentative",
        "transparency": "transparent",
        "visibility": "private",
        "sequence": 3,
        "anyoneCanAddSelf": True,
        "endTimeUnspecified": True,
        "guestsCanInviteOthers": False,
        "guestsCanModify": True,
        "guestsCanSeeOtherGuests": False,
        "privateCopy": True,
        "gadget": {"title": "Old"},
        "source": {"title": "Ticket", "url": "https://example.com/1"},
        "extendedProperties": {"private": {"a": "1"}, "shared": {"b": "2"}},
        "reminders": {"useDefault": False, "overrides": [{"method": "email", "minutes": 0}]},
        "attachments": [
            {"fileUrl": "https://drive.google.com/file/d/abc/view", "fileId": "abc", "title": "A"}
        ],
        "attendees": [
            {
                "email": ADA,
                "displayName": "A",
                "optional": True,
                "responseStatus": "tentative",
                "comment": "Late",
            }
        ],
    }
    event = get(sam, insert(sam, {"supportsAttachments": True}, **fields)["id"])
    assert {name: event[name] for name in fields} == fields
    assert "attachments" not in insert(sam, attachments=fields["attachments"])


def test_c2_an_offset_is_an_instant_shown_in_the_zone_asked_for(sam):
    times = {
        "start": {"dateTime": "2026-04-08T09:00:00-05:00"},
        "end": {"dateTime": "2026-04-08T15:00:00.5Z"},
    }
    event = insert(sam, **times)
    assert (event["start"], event["end"]["dateTime"]) == (
        {"dateTime": "2026-04-08T10:00:00-04:00"},
        "2026-04-08T11:00:00-04:00",
    )
    assert get(sam, event["id"], timeZone="UTC")["start"] == {"dateTime": "2026-04-08T14:00:00Z"}
    assert listed(sam, timeZone="Asia/Kolkata")[0]["start"] == {"dateTime": "2026-04-08T19:30:00+05:30"}


@pytest.mark.parametrize("end", ["2026-03-21", "2026-03-20"])
def test_c5_an_all_day_event_covers_its_calendars_day(sam, end):
    assert insert(sam, start={"date": "2026-03-20"}, end={"date": end})["end"] == {"date": end}
    assert titles(sam, timeMin="2026-03-21T03:59:59Z") == ["Review"]
    assert titles(sam, timeMin="2026-03-21T04:00:00Z") == []
    sam.calendars().patch(calendarId="primary", body={"timeZone": "UTC"}).execute()
    assert titles(sam, timeMin="2026-03-21T00:00:00Z") == []


def rule(line):
    return {"recurrence": [line]}


OFFSETS = {"start": {"dateTime": "2026-04-08T09:00:00Z"}, "end": {"dateTime": "2026-04-08T10:00:00Z"}}
BAD_RULE, BAD_REQUEST = ("invalid", "Invalid recurrence rule."), ("badRequest", "Bad Request")
NO_ZONE = ("required", "Missing time zone definition for start time.")
POPUP = {"method": "popup", "minutes": 5}
BAD_FIELDS = {
    "c1 no end": ({"end": None}, ("required", "Missing end time.")),
    "c1 neither": ({"start": None, "end": None}, ("required", "Missing end time.")),
    "no start": ({"start": {}}, ("required", "Missing start time.")),
    "c2 no offset": ({"start": {"dateTime": "2026-04-08T09:00:00"}}, NO_ZONE),
    "c3": (OFFSETS | rule("RRULE:FREQ=DAILY"), NO_ZONE),
    "c4": (
        at("2026-04-08T09:00", "2026-04-08T08:00"),
        ("timeRangeEmpty", "The specified time range is empty."),
    ),
    "c6": ({"attendees": guests("ada")}, ("invalid", "Invalid attendee email.")),
    "no address": ({"attendees": [{"displayName": "Ada"}]}, ("required", "Missing attendee email.")),
    "words": ({"start": {"dateTime": "tomorrow"}}, BAD_REQUEST),
    "no such day": (at("2026-02-30T09:00", "2026-03-01T09:00"), BAD_REQUEST),
    "year 1": (at("0001-01-01T00:00", "2026-03-01T09:00"), ("invalid", "Invalid start time.")),
    "zone": (
        at("2026-04-08T09:00", "2026-04-08T10:00", "Mars/Olympus"),
        ("invalid", "Invalid time zone definition for start time."),
    ),
    "mixed": (
        {"start": {"date": "2026-04-08"}},
        ("invalid", "Start and end times must either both be date or both be dateTime."),
    ),
    "colour": ({"colorId": "12"}, ("invalid", "Invalid color id.")),
    "reminder": ({"reminders": {"overrides": [POPUP | {"minutes": -1}]}}, ("invalid", "Invalid reminder.")),
    **{
        line: (rule(line), BAD_RULE)
        for line in [
            "FREQ=DAILY",
            "RRULE:",
            "RRULE:FREQ=SECONDLY",
            "RRULE:FREQ=DAILY;INTERVAL=0",
            "RRULE:FREQ=DAILY;COUNT=0",
            "RRULE:FREQ=DAILY;COUNT=2;UNTIL=20270101",
            "RRULE:FREQ=DAILY;UNTIL=2027-01-01",
            "RRULE:FREQ=DAILY;UNTIL=soon",
            "RRULE:FREQ=WEEKLY;BYDAY=XX",
            "RRULE:FREQ=MONTHLY;BYDAY=9MO",
            "RRULE:FREQ=MONTHLY;BYMONTHDAY=32",
            "RRULE:FREQ=DAILY;COLOUR=RED",
            "EXDATE;TZID=Nowhere:20260409T090000",
            "DTSTART:20260408T090000Z",
        ]
    },
}


def test_bad_fields_get_googles_400_and_change_nothing(world, sam):
    events, event = sam.events(), insert(sam)
    before = world.export()
    for name, (fields, expected) in BAD_FIELDS.items():
        target = {"calendarId": "primary", "body": MEETING | fields}
        assert refusal(events.insert(**target)) == (400, *expected), name
        assert refusal(events.update(eventId=event["id"], **target)) == (400, *expected), name
    assert refusal(events.insert(calendarId="primary", body={})) == (400, "required", "Missing end time.")
    assert world.export() == before


def test_c7_c8_a_custom_id_must_be_well_formed_and_never_used(sam):
    def attempt(event_id):
        return refusal(sam.events().insert(calendarId="primary", body=MEETING | {"id": event_id}))

    for bad in ("abcd", "wxyz0", "ABCDE", "a" * 1025):
        assert attempt(bad) == (400, "invalid", "Invalid resource id value.")
    delete(sam, insert(sam, id="a" * 1024)["id"])
    assert attempt("a" * 1024) == (409, "duplicate", "The requested identifier already exists.")


def test_an_unknown_event_or_calendar_is_not_found(sam):
    events, single = sam.events(), insert(sam)["id"]
    for event_id in ("nothing", "_", f"{single}_20260408T130000Z", f"{single}_00000000"):
        assert refusal(events.get(calendarId="primary", eventId=event_id)) == (404, "notFound", "Not Found")
    assert refusal(events.list(calendarId="nobody@example.com")) == (404, "notFound", "Not Found")


def test_c9_a_deleted_event_can_be_read_and_restored_but_not_deleted_again(world, sam):
    event_id = insert(sam)["id"]
    delete(sam, event_id)

    assert (get(sam, event_id)["status"], get(sam, event_id)["summary"]) == ("cancelled", "Review")
    again = sam.events().delete(calendarId="primary", eventId=event_id)
    assert refusal(again) == (410, "deleted", "Resource has been deleted")
    assert (titles(sam), titles(sam, showDeleted=True), world.changes()) == ([], ["Review"], [])
    patch(sam, event_id, status="confirmed")
    assert titles(sam) == ["Review"]


def test_c10_patch_replaces_arrays_merges_objects_and_clears_with_null(sam):
    private = {"private": {"a": "1", "b": "2"}}
    event = insert(sam, attendees=guests(ADA, BOB), location="Here", extendedProperties=private)
    changes = {"private": {"a": None, "c": "3"}}
    event = patch(
        sam, event["id"], attendees=guests("c@example.com"), location=None, extendedProperties=changes
    )
    assert list(answers(event)) == ["c@example.com"]
    assert "location" not in event
    assert event["extendedProperties"] == {"private": {"b": "2", "c": "3"}}


def test_update_replaces_and_only_a_new_time_moves_the_sequence(sam):
    event = insert(sam, description="Old")
    assert patch(sam, event["id"], summary="Renamed")["sequence"] == 0
    body = at("2026-04-09T09:00", "2026-04-09T10:00") | {"location": "There"}
    event = sam.events().update(calendarId="primary", eventId=event["id"], body=body).execute()
    assert (event["sequence"], event.keys() & {"summary", "description"}) == (1, set())
    stale = sam.events().patch(calendarId="primary", eventId=event["id"], body={"sequence": 0})
    assert refusal(stale)[:2] == (400, "invalid")


def test_reminders_move_the_etag_but_not_updated(sam):
    event = insert(sam)
    changed = patch(sam, event["id"], reminders={"useDefault": False, "overrides": [POPUP]})
    assert (changed["updated"], changed["reminders"]["overrides"]) == (event["updated"], [POPUP])
    assert changed["etag"] != event["etag"]


def test_c11_a_stale_etag_is_refused_even_under_a_frozen_clock(make_world):
    sam = make_world({"clock": "frozen", "now": "2026-04-07", "users": [{"email": SAM}]}).client("calendar")
    event = insert(sam)

    def rename(summary):
        request = sam.events().patch(calendarId="primary", eventId=event["id"], body={"summary": summary})
        request.headers["If-Match"] = event["etag"]
        return request

    assert rename("First").execute()["summary"] == "First"
    assert refusal(rename("Second")) == (412, "conditionNotMet", "Precondition Failed")


def test_c13_meet_links_need_the_version_and_repeat_exactly(world, sam):
    twin, version = world.fork().client("calendar"), {"conferenceDataVersion": 1}
    event = insert(sam, version, conferenceData=MEET)

    assert re.fullmatch(r"https://meet\.google\.com/[a-z]{3}-[a-z]{4}-[a-z]{3}", event["hangoutLink"])
    assert insert(twin, version, conferenceData=MEET) == event
    assert patch(sam, event["id"], version, conferenceData=MEET) == event
    assert patch(sam, event["id"], conferenceData=None) == event
    assert "hangoutLink" not in patch(sam, event["id"], version, conferenceData=None)
    assert "conferenceData" not in insert(sam, conferenceData=MEET)
    body = MEETING | {
        "conferenceData": {"createRequest": {"conferenceSolutionKey": {"type": "eventHangout"}}}
    }
    request = sam.events().insert(calendarId="primary", body=body, **version)
    assert refusal(request) == (400, "invalid", "Invalid conference type value.")


def test_labels_belong_to_the_calendar_and_need_their_version(sam):
    body = {"labelProperties": {"eventLabels": [{"name": "Deep", "backgroundColor": "#039be5"}]}}
    [label] = (
        sam.calendars().patch(calendarId="primary", body=body).execute()["labelProperties"]["eventLabels"]
    )
    fields = {"eventLabelId": label["id"], "colorId": "2"}
    assert insert(sam, {"eventLabelVersion": 1}, **fields).keys() & fields == {"eventLabelId"}
    assert insert(sam, **fields).keys() & fields == {"colorId"}


def test_move_answers_with_the_cancelled_source_and_guests_follow(sam, ada):
    team, event = (
        new_calendar(sam),
        insert(sam, attendees=guests(ADA), recurrence=["RRULE:FREQ=DAILY;COUNT=2"]),
    )
    patch(sam, f"{event['id']}_20260409T130000Z", summary="Second")

    left = sam.events().move(calendarId="primary", eventId=event["id"], destination=team).execute()

    assert (left["status"], left["id"], left["htmlLink"]) == ("cancelled", event["id"], event["htmlLink"])
    assert left["organizer"] == {"email": team, "displayName": "Team"}
    assert (titles(sam), titles(sam, calendarId=team, singleEvents=True)) == ([], ["Review", "Second"])
    patch(sam, event["id"], {"calendarId": team}, summary="Moved")
    assert titles(ada, singleEvents=True) == ["Moved", "Second"]
    sam.events().move(calendarId=team, eventId=event["id"], destination="primary").execute()
    assert (titles(sam, singleEvents=True), titles(sam, calendarId=team)) == (["Moved", "Second"], [])


def test_c14_a_reader_cannot_write_or_move_into_a_calendar(sam, ada):
    share(ada, SAM, "reader")
    expected = (403, "requiredAccessLevel", "You need to have writer access to this calendar.")
    assert refusal(sam.events().insert(calendarId=ADA, body=MEETING)) == expected
    move = sam.events().move(calendarId="primary", eventId=insert(sam)["id"], destination=ADA)
    assert refusal(move) == expected


def test_import_makes_one_private_copy_for_each_uid(sam, ada):
    def imported(**fields):
        return sam.events().import_(calendarId="primary", body=MEETING | fields)

    assert refusal(imported()) == (400, "required", "Missing iCalUID.")
    fields = {"iCalUID": "x@corp", "organizer": {"email": "boss@corp.example"}, "attendees": guests(SAM, ADA)}
    first, second = imported(**fields).execute(), imported(**fields, summary="Again").execute()
    assert (first["id"], second["organizer"]) == (second["id"], {"email": "boss@corp.example"})
    assert (titles(sam, iCalUID="x@corp"), titles(ada)) == (["Again"], [])


def test_a_link_shortens_a_consumer_address(make_world):
    event = insert(make_world({"users": [{"email": "sam@gmail.com"}]}).client("calendar"))
    assert base64.urlsafe_b64decode(event["htmlLink"].partition("=")[2] + "==").endswith(b" sam@m")
