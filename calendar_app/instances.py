"""Events by id, and the instances of a series."""

from dataclasses import dataclass

from calendar_app.models import Calendar, Event
from calendar_app.schedule import Schedule, Span, read_schedule
from calendar_app.times import show
from google_api.discovery import Json

_FROM_SERIES = ("calendar", "ical_uid", "organizer", "creator", "deleted", "derived", "created", "updated")
_INDEXED = ("serial", "version", "revision", "cancelled", "words")


@dataclass(frozen=True)
class Series:
    event: Event
    schedule: Schedule

    @classmethod
    def of(cls, event: Event, calendar: Calendar) -> "Series":
        return cls(event, read_schedule(event.body, calendar.zone))

    def instance_at(self, span: Span) -> Event:
        """Unsaved: it becomes an exception only when someone changes it."""
        series, event_id = self.event, f"{self.event.event_id}_{span.stamp}"
        return Event(
            key=f"{series.calendar}/{event_id}",
            event_id=event_id,
            series_id=series.event_id,
            stamp=span.stamp,
            body=self.body_at(span),
            starts_at=span.start,
            ends_at=span.end,
            **{name: getattr(series, name) for name in _FROM_SERIES + _INDEXED},
        )

    def body_at(self, span: Span) -> Json:
        body, zone = dict(self.event.body), self.schedule.zone
        body.pop("recurrence", None)
        for side, moment in (("start", span.start), ("end", span.end)):
            if self.schedule.all_day:
                body[side] = body[side] | {"date": moment.astimezone(zone).date().isoformat()}
            else:
                body[side] = body[side] | {"dateTime": show(moment, zone)}
        return body | {"originalStartTime": body["start"]}

    def instance(self, stamp: str) -> Event | None:
        span = self.schedule.instance(stamp)
        return self.instance_at(span) if span else None


def find_event(calendar: Calendar, event_id: str) -> Event | None:
    if event := Event.objects.find(f"{calendar.key}/{event_id}"):
        return event
    series_id, _, stamp = event_id.rpartition("_")
    series = Event.objects.find(f"{calendar.key}/{series_id}") if series_id else None
    return Series.of(series, calendar).instance(stamp) if series else None


def exceptions_of(series: Event) -> list[Event]:
    return list(Event.objects.filter(calendar=series.calendar, series_id=series.event_id))


def item_id(event: Event, calendar: Calendar) -> str:
    """Its name in diffs and in the call log, where a user's calendars share one set of ids."""
    return event.event_id if calendar.is_primary else event.key
