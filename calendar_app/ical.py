"""An event as the iCalendar part of a mail (RFC 5546)."""

from datetime import date, timedelta

import icalendar

from calendar_app.models import Calendar, Event
from calendar_app.schedule import read_schedule
from google_api.discovery import Json
from worlds.scope import current_world


def message(event: Event, calendar: Calendar, method: str, guests: list[Json]) -> bytes:
    body, schedule = event.body, read_schedule(event.body, calendar.zone)
    rules = "".join(f"{''.join(line.split())}\r\n" for line in body.get("recurrence", []))
    entry = icalendar.Event.from_ical(f"BEGIN:VEVENT\r\n{rules}END:VEVENT\r\n")
    span = schedule.span(schedule.start)
    times = {"dtstart": span.start, "dtend": span.end}
    for name, moment in times.items():
        local = moment.astimezone(schedule.zone)
        entry.add(name, local.date() if schedule.all_day else local if event.recurs else moment)
    if original := body.get("originalStartTime"):
        first = read_schedule({"start": original, "end": original}, calendar.zone)
        entry.add("recurrence-id", date.fromisoformat(original["date"]) if first.all_day else first.start)
    entry.add("dtstamp", current_world().now)
    entry.add("uid", event.ical_uid)
    entry.add("sequence", body.get("sequence", 0))
    entry.add("status", "CANCELLED" if method == "CANCEL" else event.status.upper())
    entry.add("organizer", f"mailto:{event.organizer}")
    for guest in guests:
        answer = guest.get("responseStatus", "needsAction").replace("needsAction", "needs-action").upper()
        role = "OPT-PARTICIPANT" if guest.get("optional") else "REQ-PARTICIPANT"
        entry.add("attendee", f"mailto:{guest['email']}", {"PARTSTAT": answer, "ROLE": role, "RSVP": "TRUE"})
    for name in ("summary", "description", "location"):
        if body.get(name):
            entry.add(name, body[name])
    document = icalendar.Calendar()
    document.add("prodid", "-//Google Inc//Google Calendar 70.9054//EN")
    document.add("version", "2.0")
    document.add("method", method)
    document.add_component(entry)
    day = span.start.date()
    document.add_missing_timezones(day - timedelta(days=366), day + timedelta(days=730))
    return bytes(document.to_ical())
