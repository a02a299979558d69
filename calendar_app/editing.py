"""What a request's fields do to an event, and which of them a guest may change."""

import re
from collections.abc import Collection

from calendar_app import bodies, conferences, errors
from calendar_app.answers import ANSWERED_BY
from calendar_app.models import Event
from google_api.discovery import Json
from worlds.directory import expand_groups

_ANSWER = ("responseStatus", "comment", "additionalGuests")


def writable(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if name in bodies.WRITABLE}


def with_group_members(attendees: list[Json], invited: Collection[str] = ()) -> list[Json]:
    """Each address once, then the members of groups that were not `invited` before."""
    listed: dict[str, Json] = {}
    for attendee in attendees:
        listed.setdefault(attendee["email"].lower(), attendee)
    members = expand_groups(key for key in listed if key not in invited)
    return [*listed.values(), *({"email": key} for key in members if key not in listed)]


def completed(body: Json, event: Event, changed: Collection[str]) -> Json:
    """With what Google adds to the fields that a request changes."""
    body = dict(body)
    if "attendees" in changed and body.get("attendees"):
        held = event.attendees
        attendees = [_carried_over(entry, held.get(entry["email"].lower())) for entry in body["attendees"]]
        body["attendees"] = with_group_members(attendees, held)
    if "conferenceData" in changed and body.get("conferenceData"):
        body["conferenceData"] = conferences.settled(body["conferenceData"], event.body.get("conferenceData"))
    if "attachments" in changed and body.get("attachments"):
        body["attachments"] = [_with_file_id(attachment) for attachment in body["attachments"]]
    if "reminders" in changed and body.get("reminders"):
        body["reminders"] = {"useDefault": False} | body["reminders"]
    return body


def _carried_over(attendee: Json, held: Json | None) -> Json:
    """Naming a guest again does not undo their answer."""
    if held is not None:
        answer = {} if "responseStatus" in attendee else bodies.with_fields({}, held, _ANSWER)
        attendee = bodies.with_fields(answer | attendee, held, ["resource", ANSWERED_BY])
    return bodies.plain_attendee(attendee)


def _with_file_id(attachment: Json) -> Json:
    found = re.match(
        r"https://(?:drive|docs)\.google\.com/.*?(?:/d/|[?&]id=)([\w-]+)", attachment.get("fileUrl", "")
    )
    return bodies.with_fields(attachment, {"fileId": found[1]} if found else {}, ["fileId"])


def guest_may_replace_attendees(event: Event) -> bool:
    return bool(event.body.get("guestsCanModify") and event.body.get("guestsCanSeeOtherGuests", True))


def amended_attendees(event: Event, sent: list[Json], free: bool) -> list[Json]:
    """From a partial list, or a guest's: the calendar's own answer counts, and so do new guests."""
    attendees = event.attendees
    for entry in sent:
        key = entry["email"].lower()
        if key not in attendees:
            if not (free or event.body.get("guestsCanInviteOthers", True)):
                raise errors.not_organizer()
            attendees[key] = (
                entry if free or key == event.calendar else bodies.with_fields(entry, {}, _ANSWER)
            )
        elif key == event.calendar and entry.keys() & set(_ANSWER):
            answer = _carried_over(entry, attendees[key]) | {
                "responseStatus": entry.get("responseStatus", event.response)
            }
            attendees[key] = bodies.with_fields(attendees[key], answer, _ANSWER)
    return list(attendees.values())


def check_change(event: Event, old: Json, new: Json, changed: set[str]) -> None:
    if changed & {"eventType", "birthdayProperties"}:
        raise errors.invalid("The event type cannot be changed.")
    if event.series_id and new.get("recurrence"):
        raise errors.invalid("An instance of a recurring event cannot have a recurrence of its own.")
    if new.get("sequence", 0) < old.get("sequence", 0):
        raise errors.invalid(
            "Invalid sequence value. The specified sequence number is below the current sequence number of "
            "the resource. Re-fetch the resource and use its sequence number on the following request."
        )
    if event.body.get("locked") and changed & {"summary", "description", "location", *bodies.TIMES}:
        raise errors.forbidden()


def check_guests_change(event: Event, old: Json, new: Json, changed: set[str]) -> None:
    shared = changed - bodies.PERSONAL - bodies.ADJUSTABLE - {"attendees"}
    if bodies.properties(old, "shared") == bodies.properties(new, "shared"):
        shared.discard("extendedProperties")
    if event.cancelled:
        shared.discard("status")
    organizers_alone = {"guestsCanModify", "guestsCanInviteOthers", "guestsCanSeeOtherGuests"}
    if shared & organizers_alone or (shared and not event.body.get("guestsCanModify")):
        raise errors.not_organizer()
