"""The calendar tools, over the same calendars that Calendar's API serves. See docs/mcp.md."""

from calendar_app.tools import calendars, events, finding, state

__all__ = ["calendars", "events", "finding", "state"]
