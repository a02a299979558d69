"""Loads and exports events. A user's events and their guests' copies are written in bulk."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from calendar_app import bodies, conferences, editing, validation
from calendar_app.actions import invitations
from calendar_app.actions.storing import index
from calendar_app.answers import ANSWERED_BY, without_writer
from calendar_app.instances import Series, item_id
from calendar_app.models import Calendar, Event
from calendar_app.schedule import DAY, read_schedule, stamp_of
from calendar_app.seeding.calendars import google_fields, named_calendar
from calendar_app.seeding.event_schema import SeedEvent, SeedEventFields, SeedEventTime, SeedException
from calendar_app.seeding.order import is_shuffled
from calendar_app.times import show
from google_api.discovery import Json
from worlds.errors import Refusal
from worlds.ids import BASE32HEX, new_id
from worlds.models import Account, Group
from worlds.parsing.times import is_whole_day, rfc3339
from worlds.scope import current_world
from worlds.seeding import SeedPath, duration, local_time, refs_of

_KEPT = (bodies.WRITABLE - {"start", "end"}) | {"organizer", "creator", "htmlLink", "hangoutLink", "locked"}


def load_events(account: Account, entries: list[SeedEvent], place: SeedPath) -> None:
    if not entries:
        return
    calendars = {calendar.key: calendar for calendar in Calendar.objects.all()}
    own = [calendar for calendar in calendars.values() if calendar.owner == account.key]
    groups = {group.key for group in Group.objects.only("key")}
    rows: dict[str, Event] = {}
    meetings = []
    for number, entry in enumerate(entries):
        at = place[number]
        try:
            calendar = named_calendar(entry.calendar, account.key, own)
            family = [_event(entry, calendar, groups)]
            _keep(family[0], entry, calendar, rows, at)
            for inner, exception in enumerate(entry.exceptions):
                at = place[number]["exceptions"][inner]
                family.append(_exception(exception, family[0], calendar))
                _keep(family[-1], exception, calendar, rows, at)
        except (Refusal, ValueError, OverflowError) as error:
            at.problem(str(error))
            continue
        if entry.invite and not entry.privateCopy and any(event.attendees for event in family):
            meetings.append(family)
    shuffled = is_shuffled(place)
    Event.objects.all().bulk_create([*_give_way_to(rows, calendars), *rows.values()], shuffled=shuffled)
    Event.objects.all().bulk_create(_copies(meetings, calendars), shuffled=shuffled)


def _keep(
    event: Event, entry: SeedEventFields, calendar: Calendar, rows: dict[str, Event], at: SeedPath
) -> None:
    if index(event, calendar).key in rows:
        raise ValueError(f"The event {event.event_id!r} is given twice.")
    rows[event.key] = event
    at.name(entry.ref, "calendar.event", item_id(event, calendar), calendar.owner)


def _event(entry: SeedEvent, calendar: Calendar, groups: set[str]) -> Event:
    body = _fields(entry, calendar) | _times(
        entry, entry.start, calendar, None, recurs=bool(entry.recurrence)
    )
    if entry.invite and any(attendee["email"].lower() in groups for attendee in body.get("attendees", [])):
        body["attendees"] = editing.with_group_members(body["attendees"])
    validation.check_uid(entry.iCalUID or "")
    event_id, stamp = entry.id or new_id(26, BASE32HEX), ""
    if bool(entry.recurringEventId) != bool(entry.originalStartTime):
        raise ValueError("recurringEventId and originalStartTime go together.")
    if entry.originalStartTime:
        body["originalStartTime"], stamp = _original(entry.originalStartTime, calendar.zone, calendar)
        event_id = f"{entry.recurringEventId}_{stamp}"
    organizer = body.get("organizer", {}).get("email", calendar.key).lower()
    creator = body.get("creator", {}).get("email", calendar.owner if organizer == calendar.key else organizer)
    created = _instant(entry.created or entry.updated, calendar) or current_world().now.replace(microsecond=0)
    return Event(
        calendar=calendar.key,
        event_id=event_id,
        ical_uid=entry.iCalUID or f"{entry.recurringEventId or event_id}@google.com",
        organizer=organizer,
        creator=creator.lower(),
        series_id=entry.recurringEventId or "",
        stamp=stamp,
        body=body,
        deleted=entry.deleted,
        derived=entry.derived,
        created=created,
        updated=_instant(entry.updated, calendar) or created,
    )


def _exception(entry: SeedException, event: Event, calendar: Calendar) -> Event:
    series = Series.of(event, calendar)
    zone = ZoneInfo(event.body["start"].get("timeZone") or calendar.zone.key)
    original, stamp = _original(entry.originalStartTime, zone, calendar)
    if (exception := series.instance(stamp)) is None:
        raise ValueError(f"The series has no instance at {original.get('date') or original['dateTime']}.")
    exception.body |= _fields(entry, calendar)
    if entry.deleted:
        exception.body["status"] = "cancelled"
    if entry.start or entry.end or entry.duration:
        start = entry.start or SeedEventTime(**exception.body["start"])
        entry = entry.model_copy(update={"timezone": entry.timezone or zone.key})
        exception.body |= _times(entry, start, calendar, series.schedule.length, recurs=True)
    return exception


def _fields(entry: SeedEventFields, calendar: Calendar) -> Json:
    written = entry.model_dump(include=set(_KEPT), exclude_none=True)
    if entry.attendees:
        written["attendees"] = [without_writer(attendee) for attendee in entry.attendees]
    body = google_fields("Event", written)
    for attendee, source in zip(body.get("attendees", []), entry.attendees or [], strict=True):
        if writer := source.get(ANSWERED_BY):
            if not (isinstance(writer, str) and validation.is_address(writer)):
                raise ValueError(f"{ANSWERED_BY} must be an address.")
            attendee[ANSWERED_BY] = writer.lower()
    validation.check_values(body, body.keys(), calendar)
    if entry.meet:
        body["conferenceData"] = conferences.new_meet()
    for name, text in (("created", entry.created), ("updated", entry.updated)):
        if text and re.match(r"\d{4}-", text):
            body[name] = text
    return body


def _times(
    entry: SeedEventFields, start: SeedEventTime, calendar: Calendar, usual: timedelta | None, *, recurs: bool
) -> Json:
    zone = ZoneInfo(entry.timezone or start.timeZone or calendar.zone.key)
    named = {"timeZone": zone.key} if recurs or entry.timezone else {}
    first = _time(start, zone, named, entry.all_day)
    if entry.end and entry.duration:
        raise ValueError("Give either end or duration.")
    if entry.end:
        return {"start": first, "end": _time(entry.end, zone, named, entry.all_day)}
    begins = read_schedule({"start": first, "end": first}, calendar.zone)
    length = duration(entry.duration) if entry.duration else usual
    if not begins.all_day:
        length = timedelta(hours=1) if length is None else length
        return {"start": first, "end": first | {"dateTime": show(begins.start + length, zone)}}
    if length and length % DAY:
        raise ValueError("An all-day event lasts whole days. Give its start a time of day, or write 1d.")
    last = begins.start.astimezone(calendar.zone).date() + (length or DAY)
    return {"start": first, "end": {"date": last.isoformat()}}


def _time(written: SeedEventTime, zone: ZoneInfo, named: Json, all_day: bool) -> Json:
    if written.at is None:
        return written.model_dump(exclude_none=True)
    moment = local_time(written.at, zone)
    if all_day or is_whole_day(written.at):
        return {"date": moment.date().isoformat()}
    return {"dateTime": show(moment, moment.tzinfo or zone), **named}


def _original(written: SeedEventTime, zone: ZoneInfo, calendar: Calendar) -> tuple[Json, str]:
    original = _time(written, zone, {}, all_day=False)
    return original, stamp_of(original, calendar.zone)


def _instant(text: str | None, calendar: Calendar) -> datetime | None:
    return local_time(text, calendar.zone).astimezone(UTC) if text else None


def _give_way_to(rows: dict[str, Event], calendars: dict[str, Calendar]) -> list[Event]:
    """A copy that an earlier user's invitation made yields to an event written under its id.

    Gives those copies under their new ids, unsaved.
    """
    moved = []
    instances = Event.objects.filter(
        calendar__in={row.calendar for row in rows.values()},
        series_id__in={row.event_id for row in rows.values()},
    )
    found = {one.key: one for one in (*Event.objects.filter(key__in=list(rows)), *instances)}
    for held in sorted(found.values(), key=lambda one: one.serial):
        rival = rows.get(f"{held.calendar}/{held.series_id or held.event_id}")
        if rival and (rival.ical_uid, rival.organizer) != (held.ical_uid, held.organizer):
            calendar = calendars[held.calendar]
            moved.append(
                index(invitations.new_copy(calendar, held, calendar, invitations.spare_id(held)), calendar)
            )
            held.delete()
        elif held.key in rows:
            held.delete()
    return moved


def _copies(meetings: list[list[Event]], calendars: dict[str, Calendar]) -> list[Event]:
    guests = {key for family in meetings for event in family for key in (event.organizer, *event.attendees)}
    wanted = [
        f"{guest}/{first.series_id or first.event_id}"
        for first, *others in meetings
        for guest in set().union(*map(invitations.participants, (first, *others)))
    ]
    taken = {event.key for event in Event.objects.filter(key__in=wanted).only("key")}
    held = Event.objects.filter(calendar__in=guests, ical_uid__in={family[0].ical_uid for family in meetings})
    present = {
        (one.calendar, one.ical_uid, one.organizer) for one in held.only("calendar", "ical_uid", "organizer")
    }
    copies = []
    for family in meetings:
        first, source = family[0], calendars[family[0].calendar]
        for key in sorted(calendars.keys() & set().union(*map(invitations.participants, family))):
            if (key, first.ical_uid, first.organizer) in present:
                continue
            base_id = first.series_id or first.event_id
            base_id = invitations.spare_id(first) if f"{key}/{base_id}" in taken else base_id
            taken.add(f"{key}/{base_id}")
            for event in family:
                is_invited = key in invitations.participants(event)
                if is_invited or key in invitations.participants(first):
                    copy = invitations.new_copy(source, event, calendars[key], base_id)
                    copy.body |= {} if is_invited else {"status": "cancelled"}
                    copies.append(index(copy, calendars[key]))
    return copies


def export_events(account: Account) -> list[Json]:
    calendars = {calendar.key: calendar for calendar in Calendar.objects.filter(owner=account.key)}
    refs = refs_of("calendar.event", account.key)
    return [
        _exported(event, calendars[event.calendar], refs)
        for event in Event.objects.filter(calendar__in=calendars)
    ]


def _exported(event: Event, calendar: Calendar, refs: dict[str, str]) -> Json:
    base_id = event.series_id or event.event_id
    marks = {
        "ref": refs.get(item_id(event, calendar)),
        "recurringEventId" if event.series_id else "id": base_id,
        "iCalUID": event.ical_uid != f"{base_id}@google.com" and event.ical_uid,
        "calendar": not calendar.is_primary and calendar.key,
        "created": rfc3339(event.created),
        "updated": rfc3339(event.updated),
        "deleted": event.deleted,
        "derived": event.derived,
    }
    entry: Json = {name: value for name, value in marks.items() if value} | event.body
    usual_creator = calendar.owner if event.is_organizers else event.organizer
    for name, address, usual in (
        ("organizer", event.organizer, calendar.key),
        ("creator", event.creator, usual_creator),
    ):
        if address != usual:
            entry[name] = {"email": address} | entry.get(name, {})
    # Every copy is written out on its own calendar.
    return entry | ({"invite": False} if event.attendees else {})
