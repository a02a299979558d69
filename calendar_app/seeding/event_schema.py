"""An event in a seed: Google's own fields, and shorter ways to write the common ones."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from calendar_app.seeding.calendars import SeedId
from worlds.seeding import Duration, SeedModel, SeedTime, TimeZone, one_or_many

Mapping = dict[str, Any]


def _or_short(name: str) -> BeforeValidator:
    return BeforeValidator(
        lambda value: value if isinstance(value, dict) else {name: value},
        json_schema_input_type=str | Mapping,
    )


class SeedEventTime(SeedModel):
    at: SeedTime | None = None
    """What a plain value stands for."""
    date: str | None = None
    dateTime: str | None = None
    timeZone: TimeZone | None = None


Time = Annotated[SeedEventTime, _or_short("at")]
Person = Annotated[Mapping, _or_short("email")]


class SeedEventFields(SeedModel):
    ref: str | None = None
    summary: str | None = None
    description: str | None = None
    location: str | None = None
    start: Time | None = None
    """A time, a bare date for an all-day event, or Google's own mapping."""
    end: Time | None = None
    duration: Duration | None = None
    """In place of `end`. Without either, an hour or one whole day."""
    all_day: bool = False
    """Take only the day of `start` and `end`."""
    timezone: TimeZone | None = None
    """The calendar's, if left out."""
    attendees: Annotated[list[Person], one_or_many()] | None = None
    """Addresses, or Google's mappings with `responseStatus`, `optional` and so on."""
    meet: bool = False
    """Give it a Meet link."""
    status: Literal["confirmed", "tentative", "cancelled"] | None = None
    visibility: Literal["default", "public", "private", "confidential"] | None = None
    transparency: Literal["opaque", "transparent"] | None = None
    eventType: str | None = None
    organizer: Person | None = None
    creator: Person | None = None
    created: SeedTime | None = None
    updated: SeedTime | None = None
    sequence: int | None = None
    colorId: str | None = None
    eventLabelId: str | None = None
    htmlLink: str | None = None
    hangoutLink: str | None = None
    reminders: Mapping | None = None
    attachments: list[Mapping] | None = None
    conferenceData: Mapping | None = None
    extendedProperties: Mapping | None = None
    source: Mapping | None = None
    gadget: Mapping | None = None
    birthdayProperties: Mapping | None = None
    focusTimeProperties: Mapping | None = None
    outOfOfficeProperties: Mapping | None = None
    workingLocationProperties: Mapping | None = None
    anyoneCanAddSelf: bool | None = None
    endTimeUnspecified: bool | None = None
    guestsCanInviteOthers: bool | None = None
    guestsCanModify: bool | None = None
    guestsCanSeeOtherGuests: bool | None = None
    locked: bool | None = None
    privateCopy: bool | None = None
    deleted: bool = False
    derived: bool = False
    """An export marks the copies that invitations made."""


class SeedException(SeedEventFields):
    originalStartTime: Time
    """Which instance this changes. What it leaves out is as in the series."""


class SeedEvent(SeedEventFields):
    start: Time
    id: SeedId | None = None
    iCalUID: str | None = None
    calendar: str = "primary"
    """The id or name of one of the user's calendars."""
    recurrence: Annotated[list[str], one_or_many()] | None = None
    exceptions: list[SeedException] = []
    invite: bool = True
    """Put a copy on the calendar of each participant who has none."""
    recurringEventId: SeedId | None = None
    """With `originalStartTime`: an exception written out whole, as an export does."""
    originalStartTime: Time | None = None
