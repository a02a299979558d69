from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import icalendar
import pytest
import recurring_ical_events
from hypothesis import given, settings
from hypothesis import strategies as st

from calendar_app import recurrence
from calendar_app.schedule import read_schedule
from tests.calendar_app.cast import (
    NEW_YORK,
    SAM,
    at,
    delete,
    get,
    insert,
    listed,
    pages,
    patch,
    starts,
    titles,
)
from tests.support.world import refusal

DAILY = ["RRULE:FREQ=DAILY;COUNT=3"]


def test_a_weekly_new_york_series_stays_at_nine_across_march_and_november(sam):
    insert(sam, **at("2026-03-02T09:00", "2026-03-02T09:30"), recurrence=["RRULE:FREQ=WEEKLY;UNTIL=20261110"])
    found = starts(sam)
    assert (len(found), {start[11:19] for start in found}) == (37, {"09:00:00"})
    assert found[:2] == ["2026-03-02T09:00:00-05:00", "2026-03-09T09:00:00-04:00"]
    assert found[-3:-1] == ["2026-10-26T09:00:00-04:00", "2026-11-02T09:00:00-05:00"]


def test_c20_instances_have_googles_ids_and_keep_them_when_moved(sam):
    series = insert(sam, recurrence=DAILY)
    second = f"{series['id']}_20260409T130000Z"
    moved = patch(sam, second, **at("2026-04-11T15:00", "2026-04-11T16:00"))

    assert moved["originalStartTime"] == {"dateTime": "2026-04-09T09:00:00-04:00", "timeZone": NEW_YORK}
    assert (moved["recurringEventId"], moved["iCalUID"]) == (series["id"], series["iCalUID"])
    assert "recurrence" not in moved
    options = {"calendarId": "primary", "eventId": series["id"]}
    instances = sam.events().instances(**options).execute()
    assert [item["id"][-16:-8] for item in instances["items"]] == ["20260408", "20260410", "20260409"]
    assert "nextSyncToken" in instances
    assert sam.events().instances(**options, originalStart="2026-04-09T13:00:00Z").execute()["items"] == [
        moved
    ]
    assert len(sam.events().instances(**options, timeMin="2026-04-10T14:00:00Z").execute()["items"]) == 2
    for wrong in (second.lower(), f"{series['id']}_20260412T130000Z"):
        assert refusal(sam.events().get(calendarId="primary", eventId=wrong))[0] == 404


def test_c21_a_cancelled_instance_is_listed_with_its_series_until_that_goes_too(sam):
    series = insert(sam, recurrence=DAILY)["id"]
    delete(sam, f"{series}_20260409T130000Z")

    cancelled = listed(sam)[1]
    assert cancelled.keys() == {"kind", "etag", "id", "status", "recurringEventId", "originalStartTime"}
    assert [start[8:10] for start in starts(sam)] == ["08", "10"]
    assert len(starts(sam, showDeleted=True)) == 3
    delete(sam, series)
    assert listed(sam) == starts(sam) == []


def test_exceptions_follow_the_series_in_what_they_did_not_change(sam):
    series = insert(sam, recurrence=DAILY)["id"]
    third = patch(sam, f"{series}_20260410T130000Z", summary="Special")["id"]
    patch(sam, series, summary="Renamed", location="Hall", **at("2026-04-08T09:00", "2026-04-08T09:30"))

    event = get(sam, third)
    assert (event["summary"], event["location"], event["end"]["dateTime"][11:16]) == (
        "Special",
        "Hall",
        "09:30",
    )
    patch(sam, series, recurrence=["RRULE:FREQ=DAILY;COUNT=2"])
    assert titles(sam, singleEvents=True) == ["Renamed"] * 2


def test_insert_and_import_can_name_an_instance(sam):
    series = insert(sam, recurrence=DAILY)
    second, third = ({"dateTime": f"2026-04-{day}T13:00:00Z"} for day in ("09", "10"))
    insert(
        sam,
        summary="Second",
        recurringEventId=series["id"],
        originalStartTime=second,
        start=second,
        end=second,
    )
    body = {
        "summary": "Third",
        "iCalUID": series["iCalUID"],
        "originalStartTime": third,
        "start": third,
        "end": third,
    }
    sam.events().import_(calendarId="primary", body=body).execute()
    assert titles(sam, singleEvents=True) == ["Review", "Second", "Third"]


def test_a_series_ends_with_the_last_year_that_can_be_written(sam):
    insert(sam, **at("8998-04-08T09:00", "8998-04-08T10:00"), recurrence=["RRULE:FREQ=YEARLY;UNTIL=99991231"])
    assert [start[:4] for start in starts(sam)] == ["8998", "8999"]


def test_an_instance_can_make_its_series_private_but_not_public(sam):
    series = insert(sam, recurrence=DAILY)["id"]
    patch(sam, f"{series}_20260409T130000Z", visibility="private")
    patch(sam, f"{series}_20260410T130000Z", visibility="public")
    assert [item["visibility"] for item in listed(sam, singleEvents=True)] == ["private"] * 3


def test_all_day_series_with_extra_and_excluded_dates(sam):
    lines = ["RRULE:FREQ=YEARLY;COUNT=3", "EXDATE;VALUE=DATE:20280229", "RDATE;VALUE=DATE:20250301"]
    insert(sam, id="birth", start={"date": "2024-02-29"}, end={"date": "2024-03-01"}, recurrence=lines)
    assert starts(sam) == ["2024-02-29", "2025-03-01", "2032-02-29"]
    assert get(sam, "birth_20250301")["end"] == {"date": "2025-03-02"}


def test_a_series_is_listed_only_in_a_window_that_holds_an_instance(sam):
    insert(sam, recurrence=["RRULE:FREQ=WEEKLY", "EXRULE:FREQ=WEEKLY;INTERVAL=2"])
    assert titles(sam, timeMin="2026-04-15T00:00:00Z", timeMax="2026-04-16T00:00:00Z") == ["Review"]
    assert titles(sam, timeMin="2026-04-16T00:00:00Z", timeMax="2026-04-28T00:00:00Z") == []


def test_an_endless_series_has_a_last_page_and_any_window(sam):
    insert(sam, recurrence=["RRULE:FREQ=DAILY"])
    found = pages(sam, singleEvents=True, maxResults=400, fields="nextPageToken,items/id")
    assert [len(page["items"]) for page in found] == [400, 330]
    assert starts(sam, timeMin="2150-01-01T00:00:00Z", timeMax="2150-01-02T00:00:00Z") == [
        "2150-01-01T09:00:00-05:00"
    ]


@pytest.mark.parametrize("rule", ["DAILY;BYMONTH=2;BYMONTHDAY=30", "WEEKLY;BYDAY=MO;BYSETPOS=5;COUNT=9"])
def test_a_rule_that_never_matches_is_asked_about_a_bounded_number_of_years(rule):
    body = at("2026-04-08T09:00", "2026-04-08T10:00") | {"recurrence": [f"RRULE:FREQ={rule}"]}
    recurrence._days_in.cache_clear()
    assert [span.stamp for span in read_schedule(body, UTC).spans()] == ["20260408T130000Z"]
    assert 0 < recurrence._days_in.cache_info().misses <= recurrence.MAX_YEARS + 2


def part(name, values, most=3):
    return st.sets(st.sampled_from(values), min_size=1, max_size=most).map(
        lambda chosen: f";{name}={','.join(map(str, sorted(chosen)))}"
    )


def joined(*parts):
    return st.tuples(*parts).map("".join)


def maybe(strategy):
    return st.just("") | strategy


WEEKDAYS, MONTHS = part("BYDAY", recurrence.WEEKDAYS, 5), part("BYMONTH", range(1, 13), 6)
IN_MONTH = st.one_of(
    part("BYMONTHDAY", [1, 2, 15, 28, 29, 30, 31, -1, -2]),
    part("BYDAY", ["1MO", "2SU", "3WE", "5FR", "-1SU", "-2TH"]),
    joined(WEEKDAYS, maybe(part("BYSETPOS", [1, 2, -1]))),
)
RULES = joined(
    st.one_of(
        joined(st.just("DAILY"), maybe(WEEKDAYS), maybe(MONTHS)),
        joined(st.just("WEEKLY"), maybe(WEEKDAYS), maybe(part("WKST", ["SU", "TH"], 1))),
        joined(st.just("MONTHLY"), maybe(IN_MONTH)),
        joined(st.just("YEARLY"), maybe(joined(MONTHS, IN_MONTH) | part("BYYEARDAY", [1, 100, 366, -1]))),
    ),
    maybe(part("INTERVAL", [2, 3, 5], 1)),
    maybe(part("COUNT", [1, 4, 30], 1) | st.just(";UNTIL=20270315T120000Z")),
)
ZONES = [
    NEW_YORK,
    "Europe/London",
    "Australia/Lord_Howe",
    "Asia/Kathmandu",
    "America/Santiago",
    "Pacific/Apia",
]
# The two differ on purpose in the hours that a change of offset skips or repeats, which are at night.
FIRSTS = st.builds(
    lambda day, hour, zone: datetime(day.year, day.month, day.day, hour, 30, tzinfo=ZoneInfo(zone)),
    st.dates(datetime(2025, 1, 1, tzinfo=UTC).date(), datetime(2026, 12, 31, tzinfo=UTC).date()),
    st.integers(4, 21),
    st.sampled_from(ZONES),
)
PICKS = st.lists(st.integers(0, 500), max_size=4)
WINDOW = datetime(2026, 2, 1, tzinfo=UTC), datetime(2027, 12, 1, tzinfo=UTC)


def stamped(name, moment):
    return f"{name};TZID={moment.tzinfo.key}:{moment:%Y%m%dT%H%M%S}"


def reference(*components):
    """Sorted `(start, end)` from recurring-ical-events. Each component is a start and its other lines."""
    lines = ["BEGIN:VCALENDAR"]
    for start, *rest in components:
        times = [stamped("DTSTART", start), stamped("DTEND", start + timedelta(minutes=45))]
        lines += ["BEGIN:VEVENT", "UID:one", *times, *rest, "END:VEVENT"]
    calendar = icalendar.Calendar.from_ical("\r\n".join([*lines, "END:VCALENDAR"]))
    found = recurring_ical_events.of(calendar).between(*WINDOW)
    return sorted(
        (event["DTSTART"].dt, event["DTEND"].dt) for event in found if event.get("STATUS") != "CANCELLED"
    )


def series_of(first, rule, skipped, extra):
    lines = [f"RRULE:FREQ={rule}"]
    plain = [start for start, _ in reference((first, *lines))]
    lines += [stamped("EXDATE", plain[pick % len(plain)]) for pick in skipped if plain]
    lines += [stamped("RDATE", first + timedelta(days=pick, minutes=10)) for pick in extra]
    times = at(f"{first:%Y-%m-%dT%H:%M}", f"{first + timedelta(minutes=45):%Y-%m-%dT%H:%M}", first.tzinfo.key)
    return times | {"recurrence": lines}


@settings(max_examples=80)
@given(FIRSTS, RULES, PICKS, PICKS)
def test_expansion_agrees_with_recurring_ical_events(first, rule, skipped, extra):
    body = series_of(first, rule, skipped, extra)
    ours = [span[:2] for span in read_schedule(body, UTC).spans(*WINDOW)]
    assert ours == reference((first, *body["recurrence"]))


def test_listed_instances_agree_with_it_after_moves_and_cancellations(world):
    sam = world.client("calendar", SAM)

    @settings(max_examples=12)
    @given(FIRSTS, RULES, PICKS, PICKS, PICKS)
    def check(first, rule, skipped, extra, changed):
        world.reset()
        body = series_of(first, rule, skipped, extra)
        series, components = insert(sam, **body)["id"], [(first, *body["recurrence"])]
        plain = [start for start, _ in reference(*components)]
        for original, pick in {plain[pick % len(plain)]: pick for pick in changed if plain}.items():
            instance, moved = (
                f"{series}_{original.astimezone(UTC):%Y%m%dT%H%M%SZ}",
                original + timedelta(days=pick),
            )
            components.append((moved, stamped("RECURRENCE-ID", original), *["STATUS:CANCELLED"] * (pick % 2)))
            if pick % 2:
                delete(sam, instance)
            else:
                times = series_of(moved, "DAILY;COUNT=1", [], [])
                patch(sam, instance, start=times["start"], end=times["end"])
        window = {"timeMin": WINDOW[0].isoformat(), "timeMax": WINDOW[1].isoformat()}
        ours = [
            datetime.fromisoformat(start)
            for start in starts(sam, **window, fields="nextPageToken,items/start")
        ]
        assert ours == [start for start, _ in reference(*components)]

    check()
