"""Calendar v3 and Tasks v1 on the wire. Importing this registers their methods."""

from calendar_app.api import acl, calendar_list, calendars, event_lists, events, freebusy, settings, tasks

__all__ = ["acl", "calendar_list", "calendars", "event_lists", "events", "freebusy", "settings", "tasks"]
