"""Refuses the event fields that Google would refuse. Times and rules are `schedule`'s to check."""

import re
from collections.abc import Callable, Collection
from typing import Any

from calendar_app import errors
from calendar_app.bodies import TIMES, TYPE_PROPERTIES
from calendar_app.colors import EVENT_COLORS
from calendar_app.models import Calendar
from google_api.discovery import Json
from google_api.errors import GoogleError
from worlds.seeding.fields import ADDRESS

RESPONSES = ("needsAction", "declined", "tentative", "accepted")
DECLINE_MODES = ("declineNone", "declineAllConflictingInvitations", "declineOnlyNewConflictingInvitations")
_CHOICES: dict[str, Collection[str]] = {
    "status": ("confirmed", "tentative", "cancelled"),
    "transparency": ("opaque", "transparent"),
    "visibility": ("default", "public", "private", "confidential"),
    "eventType": ("default", "fromGmail", *TYPE_PROPERTIES),
}


def check_values(body: Json, names: Collection[str], calendar: Calendar) -> None:
    """The rules that hold for a seed's events too."""
    for name in sorted(names):
        if not (value := body.get(name)):
            continue
        if name in _CHOICES and value not in _CHOICES[name]:
            raise errors.invalid(f"Invalid value for: {value} is not a valid value")
        if name in _CHECKS:
            _CHECKS[name](value)
    labels = [label["id"] for label in calendar.body.get("labelProperties", {}).get("eventLabels", [])]
    if "eventLabelId" in names and body.get("eventLabelId") and body["eventLabelId"] not in labels:
        raise errors.invalid("Invalid event label id.")


def check_request(body: Json, names: Collection[str], calendar: Calendar) -> None:
    """Those, and what Google asks only of an API client."""
    check_values(body, names, calendar)
    if body.get("recurrence") and "dateTime" in body["start"] and set(TIMES) & set(names):
        for side in ("start", "end"):
            if not body[side].get("timeZone"):
                raise errors.required(f"Missing time zone definition for {side} time.")
    if "colorId" in names and body.get("colorId") and body["colorId"] not in EVENT_COLORS:
        raise errors.invalid("Invalid color id.")
    if "source" in names and body.get("source") and not _is_link(body["source"].get("url", "")):
        raise errors.invalid("Invalid source url.")
    if {*TIMES, "eventType", *TYPE_PROPERTIES.values()} & set(names):
        _check_type(body, calendar)


def check_id(event_id: str) -> None:
    if not re.fullmatch("[a-v0-9]{5,1024}", event_id):
        raise errors.invalid("Invalid resource id value.")


def check_uid(uid: str) -> None:
    if len(uid.encode()) > 1100:
        raise errors.invalid("Invalid iCalUID value.")


def is_address(text: str) -> bool:
    return bool(ADDRESS.fullmatch(text)) and not re.search(r"^\.|\.\.|\.@|@\.|\.$", text)


def check_reminder_list(reminders: list[Json]) -> None:
    if len(reminders) > 5:
        message = "The event exceeds the allowed maximum number of reminders."
        raise GoogleError(400, "eventRemindersCountExceedsLimit", message, domain="calendar")
    for reminder in reminders:
        if not reminder.keys() >= {"method", "minutes"}:
            raise errors.required("Missing reminder method or minutes.")
        if reminder["method"] not in ("email", "popup") or not 0 <= reminder["minutes"] <= 40320:
            raise errors.invalid("Invalid reminder.")


def _check_reminders(reminders: Json) -> None:
    if reminders.get("useDefault") and reminders.get("overrides"):
        message = "Cannot specify both default reminders and overrides at the same time."
        raise GoogleError(400, "cannotUseDefaultRemindersAndSpecifyOverride", message, domain="calendar")
    check_reminder_list(reminders.get("overrides", []))


def _check_attendees(attendees: list[Json]) -> None:
    for attendee in attendees:
        if not attendee.get("email"):
            raise errors.required("Missing attendee email.")
        if not is_address(attendee["email"]):
            raise errors.invalid("Invalid attendee email.")
        if attendee.get("responseStatus", "needsAction") not in RESPONSES:
            raise errors.invalid("Invalid attendee response status.")
        if attendee.get("additionalGuests", 0) < 0:
            raise errors.invalid("Invalid number of additional guests.")


def _check_attachments(attachments: list[Json]) -> None:
    if len(attachments) > 25:
        raise errors.invalid("An event can have at most 25 attachments.")
    if not all(attachment.get("fileUrl") for attachment in attachments):
        raise errors.required("Missing attachment URL.")


def _check_declining(properties: Json) -> None:
    if properties.get("autoDeclineMode", "declineNone") not in DECLINE_MODES:
        raise errors.invalid("Invalid auto decline mode.")
    if properties.get("chatStatus", "available") not in ("available", "doNotDisturb"):
        raise errors.invalid("Invalid chat status.")


def _check_type(body: Json, calendar: Calendar) -> None:
    kind, all_day = body.get("eventType") or "default", "date" in body["start"]
    for other, name in TYPE_PROPERTIES.items():
        if other != kind and body.get(name):
            raise errors.invalid(f"{name} can only be set on an event of type {other}.")
    if kind in TYPE_PROPERTIES and not calendar.is_primary:
        raise errors.invalid(f"An event of type {kind} can only be on a primary calendar.")
    if kind in ("focusTime", "outOfOffice") and all_day:
        raise errors.invalid(f"An event of type {kind} must not be an all-day event.")
    if kind == "birthday" and not all_day:
        raise errors.invalid("An event of type birthday must be an all-day event.")
    place = body.get("workingLocationProperties", {}).get("type")
    if kind == "workingLocation" and place not in ("homeOffice", "officeLocation", "customLocation"):
        raise errors.required("Missing working location type.")


def _is_link(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


_CHECKS: dict[str, Callable[[Any], None]] = {
    "attendees": _check_attendees,
    "attachments": _check_attachments,
    "reminders": _check_reminders,
    "focusTimeProperties": _check_declining,
    "outOfOfficeProperties": _check_declining,
}
