"""Every write to calendars and task lists."""
