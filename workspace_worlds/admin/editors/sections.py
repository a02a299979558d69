"""The editors, in the order of the menu. A new list in the seed format needs only an entry here."""

from dataclasses import replace

from workspace_worlds.admin.editors.base import Column, Editor, Group, Item
from workspace_worlds.admin.editors.calendar import EventTime, RulePart, unpack_guest
from workspace_worlds.admin.editors.drive import FileText, Grantee, unpack_share
from workspace_worlds.admin.editors.fields import (
    Choice,
    LongText,
    Names,
    Recipients,
    Rows,
    Span,
    Switch,
    Text,
    Upload,
    When,
    time_zone,
)
from workspace_worlds.admin.editors.mail import (
    Labels,
    MailLabels,
    repack_filter,
    repack_mail,
    sender_name,
    unpack_label,
    unpack_mail,
)

PEOPLE = [("users", "email"), ("groups", "email"), ("contacts", "email")]
REF = Text("ref", "Name for checks", "A task's checks can use it. No agent sees it.", width=3)
TIMES = "Such as 3 hours before now, tomorrow 09:00 or 2026-04-07 14:00."

SETTINGS = Editor(
    path="",
    title="Time and rules",
    noun="settings",
    icon="tune",
    about="When the story takes place, and where mail can go.",
    groups=[
        Group(
            "Time",
            [
                Text(
                    "now", "Now", "Leave it empty for the real time.", width=3, placeholder="2026-04-07 09:00"
                ),
                time_zone("timezone", usual="UTC"),
                Choice(
                    "clock",
                    "Clock",
                    choices={
                        "": "Stepped if Now is given, and else live",
                        "stepped": "Stepped: one second with each write",
                        "frozen": "Frozen",
                        "live": "Live: runs with real time",
                    },
                    width=3,
                ),
            ],
        ),
        Group(
            "Rules",
            [
                Switch("rules.local_delivery", "Mail to another user arrives in their mailbox", default=True),
                Switch("rules.closed_world", "Users can write only to their own contacts and groups"),
            ],
        ),
    ],
)

USERS = Editor(
    path="users",
    title="Users",
    noun="user",
    icon="person",
    about="Each has a mailbox, a calendar and a Drive. An agent acts as the first.",
    groups=[
        Group(
            "",
            [
                Text("email", "Address", required=True, width=3),
                Text("name", "Name", width=3),
                time_zone("timezone", usual="The seed's"),
            ],
        )
    ],
    columns=["email", "name", "timezone"],
)

GROUPS = Editor(
    path="groups",
    title="Groups",
    noun="group",
    icon="groups",
    about="One address for several people, in mail, invitations and sharing.",
    groups=[
        Group(
            "",
            [
                Text("email", "Address", required=True, width=3),
                Text("name", "Name", width=3),
                Names("members", "Members", "Addresses, with commas between them."),
            ],
        )
    ],
    columns=["email", "name", "members"],
)

CONTACTS = Editor(
    path="contacts",
    per_user=True,
    title="Contacts",
    noun="contact",
    icon="contacts",
    about="The people in a user's address book.",
    groups=[
        Group(
            "",
            [
                Text("name", "Name", width=3),
                Text("email", "Address", width=3, suggest=PEOPLE),
                Text("company", "Company", width=2),
                Text("title", "Job title", width=2),
                Text("phone", "Phone", width=2),
                Switch("starred", "Starred"),
                REF,
            ],
        )
    ],
    columns=[Column("Name", lambda item: item.text("name") or item.text("email")), "email", "company"],
    tag_title="Company",
    tags=lambda item: list(filter(None, [item.text("company")])),
)

CONTACT_GROUPS = Editor(
    path="contact_groups",
    per_user=True,
    title="Contact groups",
    noun="contact group",
    icon="diversity_3",
    about="A user's own groups of contacts.",
    groups=[
        Group(
            "",
            [
                Text("name", "Name", required=True, width=3),
                Text("email", "Address", "Mail that the user sends here goes to the members.", width=3),
                Names("members", "Members", "Addresses of the user's contacts, with commas between them."),
                REF,
            ],
        )
    ],
    columns=["name", "email", "members"],
)

MAIL_LABELS = MailLabels("labels", "Labels", "With none, the mail is archived.")
ATTACHMENTS = Rows(
    "attachments",
    "Attachments",
    noun="attachment",
    fields=[
        Text("name", "Name", width=3),
        Upload("base64", "File", replaces=["text"], width=3),
        LongText("text", "Or its text", rows=2),
    ],
)
MAIL = Editor(
    path="mail",
    per_user=True,
    title="Mail",
    noun="mail",
    icon="mail",
    about="What each mailbox holds: received, sent, drafted and scheduled.",
    groups=[
        Group(
            "",
            [
                Text("from", "From", width=3, placeholder="The user", suggest=PEOPLE),
                Recipients("to", "To", width=3, placeholder="The user", suggest=PEOPLE),
                Text("subject", "Subject"),
                LongText("body", "Message", rows=9),
                When("date", "Date", TIMES, width=3, placeholder="now"),
                REF,
                MAIL_LABELS,
            ],
        ),
        Group("Attachments", [ATTACHMENTS]),
        Group(
            "Thread and schedule",
            [
                Text(
                    "in_reply_to",
                    "In reply to",
                    "Another mail's name for checks.",
                    width=2,
                    suggest=[("mail", "ref")],
                ),
                Text(
                    "thread",
                    "Thread",
                    "Mails with the same one are a thread.",
                    width=2,
                    suggest=[("mail", "thread")],
                ),
                When(
                    "send_at", "Send later, at", "Untick its labels too.", width=2, placeholder="in 2 hours"
                ),
            ],
        ),
        Group(
            "Copies and HTML",
            [
                Recipients("cc", "Cc", width=2, suggest=PEOPLE),
                Recipients("bcc", "Bcc", width=2, suggest=PEOPLE),
                Recipients("reply_to", "Reply to", width=2, suggest=PEOPLE),
                LongText("html", "HTML version"),
            ],
            folded=True,
        ),
    ],
    columns=["subject", Column("From", sender_name), "date", Column("Labels", MAIL_LABELS.titles)],
    tag_title="Label",
    tags=MAIL_LABELS.titles,
    unpack=unpack_mail,
    repack=repack_mail,
)

LABELS = Editor(
    path="labels",
    per_user=True,
    title="Labels",
    noun="label",
    icon="label",
    about="A user's own Gmail labels.",
    groups=[
        Group("", [Text("name", "Name", "A slash nests it: Clients/Acme.", required=True, width=3), REF])
    ],
    columns=["name", "ref"],
    unpack=unpack_label,
)

CRITERIA = [
    Text("criteria.from", "From", width=3, suggest=PEOPLE),
    Text("criteria.to", "To", width=3, suggest=PEOPLE),
    Text("criteria.subject", "Subject"),
    Text("criteria.query", "Has the words", width=3),
    Text("criteria.negatedQuery", "Does not have", width=3),
    Switch("criteria.hasAttachment", "Has an attachment"),
]
FILTER_ACTIONS = [
    Labels("action.addLabelIds", "Add"),
    Labels("action.removeLabelIds", "Remove"),
    Text("action.forward", "Forward to", "One of the user's forwarding addresses.", width=3),
]


def _said(fields: list[Text], item: Item) -> str:
    return "; ".join(f"{field.label}: {text}" for field in fields if (text := field.show(item)))


FILTERS = Editor(
    path="mail_settings.filters",
    per_user=True,
    title="Filters",
    noun="filter",
    icon="filter_alt",
    about="They act on mail that arrives in a running world, and not on the seed's own.",
    groups=[Group("When a mail matches", CRITERIA), Group("Do this", [*FILTER_ACTIONS, REF])],
    columns=[
        Column("Matches", lambda item: _said(CRITERIA, item)),
        Column("Does", lambda item: _said(FILTER_ACTIONS, item)),
    ],
    repack=repack_filter,
)

ANSWERS = {"needsAction": "No answer yet", "accepted": "Going", "tentative": "Maybe", "declined": "Not going"}
GUESTS = Rows(
    "attendees",
    "Guests",
    noun="guest",
    fields=[
        Text("email", "Address", required=True, width=3, suggest=PEOPLE),
        Choice("responseStatus", "Answer", choices=ANSWERS, width=2),
        Switch("optional", "Optional", width=1),
    ],
    unpack=unpack_guest,
)
REPEATS = RulePart("recurrence", "Repeats", part="FREQ", width=2)
EVENTS = Editor(
    path="events",
    per_user=True,
    title="Events",
    noun="event",
    icon="event",
    about="What is on each calendar. A guest who is a user gets a copy.",
    groups=[
        Group(
            "",
            [
                Text("summary", "Title"),
                EventTime(
                    "start",
                    "Starts",
                    "A day alone makes it all-day.",
                    required=True,
                    width=2,
                    placeholder="tomorrow 09:00",
                ),
                Span("duration", "Lasts", width=2, placeholder="1 hour"),
                EventTime("end", "Or ends", width=2),
                Text("location", "Location", width=3),
                REF,
                LongText("description", "Description", rows=3),
                Switch("meet", "Has a Meet link"),
            ],
        ),
        Group("Guests", [GUESTS]),
        Group(
            "Repeating",
            [
                REPEATS,
                RulePart("recurrence", "On", part="BYDAY", width=4),
                RulePart(
                    "recurrence", "Every", "2 is every other.", part="INTERVAL", width=2, placeholder="1"
                ),
                RulePart("recurrence", "Times in all", part="COUNT", width=2, placeholder="No end"),
                RulePart("recurrence", "Or until", part="UNTIL", width=2),
            ],
            folded=True,
        ),
        Group(
            "Calendar and visibility",
            [
                Text(
                    "calendar", "Calendar", width=3, placeholder="primary", suggest=[("calendars", "summary")]
                ),
                time_zone("timezone", usual="The calendar's"),
                Choice(
                    "visibility",
                    "Visibility",
                    choices={"default": "Default", "public": "Public", "private": "Private"},
                    width=3,
                ),
                Choice(
                    "transparency", "Shows as", choices={"opaque": "Busy", "transparent": "Free"}, width=3
                ),
            ],
            folded=True,
        ),
    ],
    columns=["summary", "start", Column("Repeats", REPEATS.show), Column("Guests", GUESTS.names)],
    tag_title="Kind",
    tags=lambda item: [
        "Repeating" if item.get("recurrence") else "Single",
        "With guests" if item.get("attendees") else "Without guests",
    ],
)

CALENDARS = Editor(
    path="calendars",
    per_user=True,
    title="Calendars",
    noun="calendar",
    icon="calendar_month",
    about="Calendars besides the one that every user has.",
    groups=[
        Group(
            "",
            [
                Text("summary", "Name", width=3),
                time_zone("timezone", usual="The user's"),
                LongText("description", "Description", rows=2),
                Switch("autoAcceptInvitations", "Answers invitations by itself, as a room does"),
                REF,
            ],
        )
    ],
    columns=[Column("Name", lambda item: item.text("summary") or item.text("id")), "timezone"],
)

TASK_STATUS = Choice("status", "Status", choices={"needsAction": "To do", "completed": "Done"}, width=2)
TASKS = Editor(
    path="tasks",
    per_user=True,
    title="To-dos",
    noun="to-do",
    icon="task_alt",
    about="What each user has in Google Tasks.",
    groups=[
        Group(
            "",
            [
                Text("title", "Title", required=True),
                LongText("notes", "Notes", rows=3),
                When("due", "Due", width=2, placeholder="in 3 days"),
                TASK_STATUS,
                Text("list", "List", width=2, placeholder="My Tasks", suggest=[("task_lists", "title")]),
                REF,
            ],
        ),
        Group(
            "Subtasks",
            [
                Rows(
                    "subtasks",
                    "Subtasks",
                    noun="subtask",
                    fields=[Text("title", "Title", width=4), TASK_STATUS],
                )
            ],
        ),
    ],
    columns=["title", "due", "status", "list"],
    tag_title="Status",
    tags=lambda item: [TASK_STATUS.show(item)],
)

TASK_LISTS = Editor(
    path="task_lists",
    per_user=True,
    title="To-do lists",
    noun="to-do list",
    icon="checklist",
    about="Lists besides My Tasks, which every user has.",
    groups=[Group("", [Text("title", "Title", required=True, width=3), REF])],
    columns=["title", "ref"],
)

ROLES = {"reader": "Reader", "commenter": "Commenter", "writer": "Writer"}
WHO = Grantee(
    "email", "Who", required=True, width=3, placeholder="An address, a domain or anyone", suggest=PEOPLE
)
SHARING = Rows(
    "shared",
    "Sharing",
    noun="share",
    fields=[
        WHO,
        Choice("role", "Role", choices=ROLES, width=2),
        Switch("discoverable", "In search", width=1),
    ],
    unpack=unpack_share,
)
FILE_TYPES = {"doc": "Doc", "sheet": "Sheet", "folder": "Folder", "pdf": "PDF", "txt": "Plain text"}
FILE_TYPE = Choice("type", "Type", choices={"": "Automatic"} | FILE_TYPES, width=2)
FILE_NAME = Text("name", "Name", width=4)
FILE_TEXT = FileText("text", "Content", "For a Sheet, rows with commas between the cells.", rows=9)
FOLDER = Text("parent", "Folder", width=3, placeholder="My Drive", suggest=[("files", "name")])
FILES = Editor(
    path="files",
    per_user=True,
    title="Files",
    noun="file",
    icon="description",
    about="What each user has in My Drive, and who else can see it.",
    groups=[
        Group(
            "",
            [
                FILE_NAME,
                FILE_TYPE,
                FILE_TEXT,
                Upload("base64", "Or a file", replaces=["text", "markdown", "rows", "tabs"]),
                FOLDER,
                REF,
            ],
        ),
        Group("Sharing", [SHARING]),
        Group(
            "Details",
            [
                Text("description", "Description"),
                When("created", "Created", width=2),
                When("modified", "Modified", width=2),
                Text("owner", "Owner", width=2, placeholder="The user", suggest=PEOPLE),
                Switch("starred", "Starred", width=2),
                Switch("trashed", "In the trash", width=2),
                Switch("writers_can_share", "Writers can share", default=True, width=2),
            ],
            folded=True,
        ),
    ],
    columns=["name", "type", "parent", Column("Shared with", SHARING.names)],
    tag_title="Kind",
    tags=lambda item: [FILE_TYPE.show(item), "Shared" if item.get("shared") else "Not shared"],
)

DRIVE_ROLES = ROLES | {"fileOrganizer": "Content manager", "organizer": "Manager"}
MEMBERS = Rows(
    "members",
    "Members",
    "At least one must be a manager.",
    noun="member",
    fields=[replace(WHO, width=4, placeholder=""), Choice("role", "Role", choices=DRIVE_ROLES, width=2)],
    unpack=unpack_share,
)
DRIVE_FILES = Rows(
    "files",
    "Files",
    noun="file",
    fields=[
        replace(FILE_NAME, width=2),
        FILE_TYPE,
        replace(FOLDER, width=2, placeholder="", suggest=()),
        replace(FILE_TEXT, help="", rows=2),
    ],
)
DRIVES = Editor(
    path="drives",
    title="Shared drives",
    noun="shared drive",
    icon="folder_shared",
    about="Drives that belong to a team, and not to one user.",
    groups=[
        Group("", [Text("name", "Name", required=True, width=3), REF]),
        Group("Members", [MEMBERS]),
        Group("Files", [DRIVE_FILES]),
    ],
    columns=["name", Column("Members", MEMBERS.names)],
)

EDITORS = {
    editor.key: editor
    for editor in (
        *(SETTINGS, USERS, GROUPS, CONTACTS, CONTACT_GROUPS),
        *(MAIL, LABELS, FILTERS),
        *(EVENTS, CALENDARS, TASKS, TASK_LISTS),
        *(FILES, DRIVES),
    )
}
