"""The seed keys of Calendar and Tasks. They load in this order."""

from calendar_app.seeding import calendars, event_schema, events, google_tasks, ics, order, tasks
from worlds.seeding import user_section, world_section

IMPORT_FORMATS = (ics.ICS, google_tasks.TAKEOUT_TASKS)

SECTIONS = (
    user_section(
        "calendars",
        list[calendars.SeedCalendar],
        "Calendars that the user owns. The primary one is there unasked; name it `primary` to change it.",
        load=calendars.load_calendars,
        export=calendars.export_calendars,
    ),
    user_section(
        "calendar_list",
        list[calendars.SeedListEntry],
        "Other people's calendars that the user has added, and how they show any calendar.",
        load=calendars.load_list,
        export=calendars.export_list,
    ),
    user_section(
        "calendar_settings",
        calendars.SeedSettings,
        "The user's Calendar settings.",
        load=calendars.load_settings,
        export=calendars.export_settings,
    ),
    world_section(
        "event_order",
        order.SeedEventOrder,
        "How lists order the seed's events.",
        load=order.load_order,
        export=dict,  # An export writes its events in the order that they have.
    ),
    user_section(
        "events",
        list[event_schema.SeedEvent],
        "Events on the user's calendars.",
        load=events.load_events,
        export=events.export_events,
    ),
    user_section(
        "task_lists",
        list[tasks.SeedTaskList],
        "Task lists. The default one, My Tasks, is there unasked.",
        load=tasks.load_lists,
        export=tasks.export_lists,
    ),
    user_section(
        "tasks",
        list[tasks.SeedTask],
        "Tasks, from the top of their list down.",
        load=tasks.load_tasks,
        export=tasks.export_tasks,
    ),
)
