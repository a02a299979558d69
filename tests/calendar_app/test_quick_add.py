from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from calendar_app.quick_add import read_phrase
from tests.calendar_app.cast import ADA, NEW_YORK, titles
from tests.support.world import refusal

TUESDAY_AT_EIGHT = datetime(2026, 4, 7, 12, tzinfo=UTC)


def read(text, day_first=False):
    return read_phrase(text, TUESDAY_AT_EIGHT, ZoneInfo(NEW_YORK), timedelta(hours=1), day_first=day_first)


@pytest.mark.parametrize(
    ("text", "summary", "start", "end"),
    [
        ("Dinner with Ada Friday at 7pm", "Dinner with Ada", "04-10T19:00", "04-10T20:00"),
        (
            "Appointment at Somewhere on June 3rd 10am-10:25am",
            "Appointment at Somewhere",
            "06-03T10:00",
            "06-03T10:25",
        ),
        ("1:1 with Bob next Tuesday at 3", "1:1 with Bob", "04-14T15:00", "04-14T16:00"),
        ("Review 2-3:30pm on 4/9", "Review", "04-09T14:00", "04-09T15:30"),
        ("Workshop 11-1pm 2026-05-01", "Workshop", "05-01T11:00", "05-01T13:00"),
        ("Offsite from 9 to 5 on Thu", "Offsite", "04-09T09:00", "04-09T17:00"),
        ("Call today 14:30 for 20 minutes", "Call", "04-07T14:30", "04-07T14:50"),
        ("Run at 6am for half an hour", "Run", "04-08T06:00", "04-08T06:30"),
        ("Party Saturday, April 11, 2026 10pm to 1am", "Party", "04-11T22:00", "04-12T01:00"),
        ("Check the oven in 2 hours", "Check the oven", "04-07T10:00", "04-07T11:00"),
        ("Buy sun cream at 5 Main Street", "Buy sun cream at 5 Main Street", "04-07T08:00", "04-07T09:00"),
        ("Conference 12 May for 3 days", "Conference", "05-12", "05-15"),
        ("Q3 plan due in two weeks", "Q3 plan due", "04-21", "04-22"),
    ],
)
def test_ordinary_phrases(text, summary, start, end):
    fields = read(text)
    times = [(fields[side].get("dateTime") or fields[side]["date"])[5:16] for side in ("start", "end")]
    assert [fields["summary"], *times] == [summary, start, end]


def test_places_rules_zones_and_date_order():
    fields = read("Yoga at The Loft with Ada every Monday and Thursday 9am PT")
    assert (fields["location"], fields["recurrence"]) == ("The Loft", ["RRULE:FREQ=WEEKLY;BYDAY=MO,TH"])
    assert fields["start"] == {"dateTime": "2026-04-09T09:00:00-07:00", "timeZone": "America/Los_Angeles"}
    assert read("Trip 4/9", day_first=True)["start"] == {"date": "2026-09-04"}
    assert read("Taxes March 1")["start"] == {"date": "2027-03-01"}


def test_through_the_api(sam, ada):
    def add(text):
        return sam.events().quickAdd(calendarId="primary", text=text)

    event = add("Lunch tomorrow noon").execute()
    assert (event["summary"], event["end"]["dateTime"]) == ("Lunch", "2026-04-08T13:00:00-04:00")
    assert event["start"] == {"dateTime": "2026-04-08T12:00:00-04:00", "timeZone": NEW_YORK}
    add(f"Tea with {ADA} at 4pm").execute()
    assert titles(ada) == [f"Tea with {ADA}"]
    assert [refusal(add(text))[0] for text in ("Lunch February 30", "Lunch at 13pm", " ")] == [400] * 3
