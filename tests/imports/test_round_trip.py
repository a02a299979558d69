"""Export, load and export again gives the same document, whatever was seeded and whatever was done since."""

import base64
import random
from email.message import EmailMessage

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.imports.support import SAM, SAMPLES
from workspace_worlds.cli.seeds import as_yaml
from worlds.seeding.files import read_files

ADA, STRANGER = "ada@example.com", "bo@elsewhere.test"
NOW = "2026-04-07T12:00:00Z"
AWKWARD = [
    "no",
    "007",
    "09:00",
    "null",
    "~",
    "1.10",
    " a ",
    "a: b",
    "one\ntwo\r\n",
    "Zoë 😀",
    "=?x?=",
    "\x85",
    "<<",
]

texts = st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=12)
people = st.sampled_from([SAM, ADA, STRANGER, "team@example.com"])
times = st.sampled_from(
    ["-3h", "tomorrow 09:00", "2026-03-29 02:30", "2026-01-05T08:00:00.250+05:30", "2026-04-10"]
)
blobs = st.binary(max_size=20).map(lambda data: base64.b64encode(data).decode())


def some(required=None, **optional):
    return st.lists(st.fixed_dictionaries(required or {}, optional=optional), min_size=1, max_size=3)


def user(address):
    contents = {
        "contacts": some(email=people, name=texts, phone=texts, company=texts, starred=st.booleans()),
        "mail": some(
            {"from": people},
            cc=st.lists(people, max_size=2),
            subject=texts,
            body=texts,
            html=texts,
            date=times,
            thread=st.sampled_from("ab"),
            labels=st.lists(st.sampled_from(["INBOX", "UNREAD", "TRASH", "Work/2026", "007"]), max_size=3),
            attachments=some({"name": st.sampled_from(["a.pdf", "é.txt"]), "base64": blobs}),
        ),
        "events": some(
            {"start": times},
            summary=texts,
            description=texts,
            attendees=st.lists(people, max_size=2, unique=True),
            recurrence=st.sampled_from(["RRULE:FREQ=DAILY;COUNT=3", "RRULE:FREQ=WEEKLY"]),
            meet=st.booleans(),
        ),
        "tasks": some(title=texts, notes=texts, due=times, completed=times, subtasks=some(title=texts)),
        "files": st.tuples(
            some(
                {"name": texts}, text=texts, shared=st.just(["anyone", STRANGER]), comments=some(text=texts)
            ),
            some(
                {"name": texts, "base64": blobs},
                parent=st.just("Folder one"),
                modified=times,
                trashed=st.booleans(),
            ),
            some({"name": st.just("Table"), "rows": st.lists(st.lists(texts, max_size=2), max_size=2)}),
        ).map(
            lambda kinds: [{"name": "Folder one", "type": "folder"}, *(one for kind in kinds for one in kind)]
        ),
    }
    zones = st.sampled_from(["UTC", "Europe/Berlin", "Asia/Kolkata"])
    return st.fixed_dictionaries(
        {"email": st.just(address), **contents}, optional={"name": texts, "timezone": zones}
    )


class Agent:
    """Acts as one user through Google's routes. Each `do_` method is one kind of change."""

    def __init__(self, world, address, chance):
        self.world, self.address, self.chance = world, address, chance
        self.other = ADA if address == SAM else SAM

    def call(self, verb, path, body=None, **params):
        answer = self.world.request(verb, path, user=self.address, json=body, params=params)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else {}

    def text(self):
        return self.chance.choice(AWKWARD)

    def one_of(self, path, key, **params):
        return f"{path}/{self.chance.choice(self.call('GET', path, **params)[key])['id']}"

    def do_mail(self):
        mail = EmailMessage()
        mail["To"], mail["Subject"] = f"{self.other}, team@example.com", "Zoë"
        mail.set_content(self.text())
        raw, mine = {"raw": base64.urlsafe_b64encode(mail.as_bytes()).decode()}, "/gmail/v1/users/me"
        self.call("POST", f"{mine}/messages/send", raw)
        chosen = self.one_of(f"{mine}/messages", "messages", includeSpamTrash=True, q="-in:drafts")
        label = self.call("POST", f"{mine}/labels", {"name": f"Label {self.chance.random()}"})
        self.call("POST", f"{chosen}/modify", {"addLabelIds": [label["id"]], "removeLabelIds": ["INBOX"]})
        self.call("POST", f"{mine}/drafts", {"message": raw})
        self.call(
            *self.chance.choice(
                [("POST", f"{chosen}/trash"), ("DELETE", chosen), ("DELETE", f"{mine}/labels/{label['id']}")]
            )
        )

    def do_contacts(self):
        person = {
            "names": [{"givenName": self.text()}],
            "emailAddresses": [{"value": self.text(), "type": "work"}],
        }
        name = self.call("POST", "/v1/people:createContact", person)["resourceName"]
        group = self.call("POST", "/v1/contactGroups", {"contactGroup": {"name": f"G{self.chance.random()}"}})
        self.call("POST", f"/v1/{group['resourceName']}/members:modify", {"resourceNamesToAdd": [name]})
        if self.chance.random() < 0.5:
            self.call("DELETE", f"/v1/{name}:deleteContact")

    def do_events(self):
        events, when = "/calendar/v3/calendars/primary/events", {"dateTime": NOW, "timeZone": "Europe/Berlin"}
        series = {"start": when, "end": when, "recurrence": ["RRULE:FREQ=DAILY;COUNT=4"]}
        self.call("POST", events, series | {"attendees": [{"email": self.other}]}, sendUpdates="all")
        instances = {"singleEvents": True, "timeMax": "2026-05-01T00:00:00Z"}
        self.call("PATCH", self.one_of(events, "items", **instances), {"colorId": "3"})
        self.call(
            "DELETE",
            self.one_of(events, "items", **instances | self.chance.choice([{}, {"singleEvents": False}])),
            sendUpdates="all",
        )
        self.call("POST", "/calendar/v3/calendars", {"summary": f"C{self.text()}"})

    def do_tasks(self):
        added = self.call("POST", "/tasks/v1/users/@me/lists", {"title": f"L{self.text()}"})["id"]
        listed = self.chance.choice(["@default", added])
        tasks = f"/tasks/v1/lists/{listed}/tasks"
        parent = self.call("POST", tasks, {"title": self.text()})["id"]
        self.call("POST", tasks, {"title": self.text(), "due": NOW}, parent=parent)
        self.call("PATCH", self.one_of(tasks, "items"), {"status": "completed"})
        self.call(
            *self.chance.choice(
                [("POST", f"/tasks/v1/lists/{listed}/clear"), ("DELETE", f"{tasks}/{parent}")]
            )
        )

    def do_files(self):
        files = "/drive/v3/files"
        folder = self.call(
            "POST", files, {"name": self.text(), "mimeType": "application/vnd.google-apps.folder"}
        )["id"]
        mine = "'me' in owners and trashed = false and mimeType != 'application/vnd.google-apps.folder'"
        self.call("POST", files, {"name": self.text(), "parents": [folder]})
        chosen = self.one_of(files, "files", q=mine)
        self.call("POST", f"{chosen}/copy", {"parents": [folder]})
        self.call("POST", f"{chosen}/comments", {"content": f"C{self.text()}"}, fields="id")
        self.call(
            "POST",
            f"{files}/{folder}/permissions",
            {"type": "user", "role": "writer", "emailAddress": self.other},
        )
        change = self.chance.choice([{"trashed": True}, {"starred": True}, {"description": self.text()}])
        self.call("PATCH", self.chance.choice([chosen, f"{files}/{folder}"]), change)


def assert_comes_back(make_world, world):
    exported = world.export()
    saved = read_files([("export.yaml", as_yaml(exported).encode())])  # As `worlds export` prints it.

    assert make_world(saved.source).export() == exported


@settings(max_examples=6, phases=[Phase.generate])
@given(user(SAM), user(ADA), st.integers())
def test_a_seeded_world_that_its_users_then_change(make_world, sam, ada, seed):
    groups = [{"email": "team@example.com", "members": [SAM, ADA]}]
    world, chance = make_world({"now": NOW, "groups": groups, "users": [sam, ada]}), random.Random(seed)
    assert_comes_back(make_world, world)
    changes = [name for name in vars(Agent) if name.startswith("do_")] * 2
    for change in chance.sample(changes, 7):
        getattr(Agent(world, chance.choice([SAM, ADA]), chance), change)()

    assert_comes_back(make_world, world)


def test_a_world_of_imported_files(make_world):
    files = [(path.name, path.read_bytes()) for path in sorted(SAMPLES.iterdir())]
    assert_comes_back(make_world, make_world(read_files(files).source))
