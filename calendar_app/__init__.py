"""Calendars and task lists: Calendar v3 and Tasks v1."""
