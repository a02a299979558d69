import base64
import json

USER = "testuser@example.com"
THEN = "2026-04-01T00:00:00Z"


def data(text):
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


HEADERS = {"From": "Zoë <zoe@company.com>", "To": USER, "Subject": "Plan", "Date": "2026-04-07T09:00:00Z"}
STORE = {
    "gmail": {
        "profile": {"emailAddress": USER, "displayName": "Test User", "messagesTotal": 1},
        "labels": {"INBOX": {"name": "INBOX"}, "Label_projects": {"name": "Projects", "type": "user"}},
        "messages": {
            "x_Yz": {
                "threadId": "t-1",
                "labelIds": ["INBOX", "Label_projects"],
                "internalDate": "1775552400000",
                "payload": {
                    "mimeType": "multipart/mixed",
                    "headers": [{"name": name, "value": value} for name, value in HEADERS.items()],
                    "parts": [
                        {"mimeType": "text/plain", "body": {"size": 5, "data": data("Café")}},
                        {"mimeType": "text/csv", "filename": "a.csv", "body": {"size": 3, "data": data("1,2")}},
                    ],
                },
            }
        },
    },
    "calendar": {
        "calendars": {USER: {"kind": "calendar#calendar", "id": USER, "summary": USER, "timeZone": "UTC", "etag": "e"}},
        "calendarList": {USER: {"id": USER, "summary": USER, "accessRole": "owner", "defaultReminders": [], "primary": True}},
        "events": {USER: {"evt001": {"id": "evt001", "summary": "Standup", "start": {"dateTime": THEN}, "end": {"dateTime": THEN}, "organizer": {"email": USER, "self": True}, "created": THEN}}},
    },
    "drive": {
        "files": {
            "file004": {"name": "Notes.pdf", "mimeType": "application/pdf", "parents": ["folder001"], "size": "9", "owners": [{"emailAddress": USER}]},
            "folder001": {"name": "Docs", "mimeType": "application/vnd.google-apps.folder", "parents": ["root"], "createdTime": THEN},
        }
    },
    "tasks": {
        "taskLists": {"default": {"id": "default", "title": "My Tasks", "updated": THEN}},
        "tasks": {"default": {"task001": {"id": "task001", "title": "Review", "status": "needsAction", "due": THEN, "position": "1"}}},
    },
    "people": {
        "contacts": {"people/c001": {"resourceName": "people/c001", "names": [{"displayName": "Alice Johnson"}]}},
        "contactGroups": {"contactGroups/ab": {"name": "Team", "memberResourceNames": ["people/c001"]}},
    },
    "github": {"repos": {"a/b": {}}},
    "webFetch": {"fixtures": []},
}  # fmt: skip


def test_a_snapshot_keeps_its_ids_and_says_what_it_cannot_keep(load):
    world, warnings = load({"store.json": json.dumps(STORE)})

    messages = world.client("gmail").users().messages()
    [listed] = messages.list(userId="me", q="from:zoë café filename:a.csv").execute()["messages"]
    mail = messages.get(userId="me", id=listed["id"]).execute()
    assert (mail["labelIds"], mail["internalDate"]) == (["Label_projects", "INBOX"], "1775552400000")
    assert {"name": "Date", "value": "Tue, 07 Apr 2026 09:00:00 +0000"} in mail["payload"]["headers"]
    assert (
        world.client("calendar").events().get(calendarId="primary", eventId="evt001").execute()["summary"]
        == "Standup"
    )
    assert world.client("drive").files().get(fileId="file004", fields="parents").execute() == {
        "parents": ["folder001"]
    }
    assert (
        world.client("tasks").tasks().get(tasklist="@default", task="task001").execute()["title"] == "Review"
    )
    [user] = world.export()["users"]
    assert user["contacts"] == [{"id": "c001", "name": "Alice Johnson"}]
    assert (user["contact_groups"][0]["members"], user["mail"][0]["ref"]) == (["c001"], "x_Yz")
    assert list(warnings) == [
        f"store.json, {place}" for place in ("gmail.messages.x_Yz", "drive.files.file004", "github")
    ]
