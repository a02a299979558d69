"""What people tell the user, and the routes by which it arrives."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from companies import Person, Wording
from companies.storylines import notes
from companies.threads import Json, Thread
from companies.workspace import File

if TYPE_CHECKING:
    from families.scene import Scene

COMMON = Wording.beside(__file__)
SPACE, NOTES_FILE = "ops-help", "notes.txt"
OLDEST = 13  # Working days before today, of anything that is told.
STAFF_ROUTES = (
    ["mail"],
    ["mail", "mail", "direct", "space"],
    ["mail", "aside", "attachment", "direct", *["space"] * 3, *["comment", "reply"] * 2],
)
OUTSIDERS_ROUTES = (["mail"], ["mail"], [*["mail"] * 5, "attachment"])
CHANNEL_OF = {
    "direct": "chat",
    "space": "chat",
    "comment": "comments",
    "reply": "comments",
    "attachment": "notes",
}


@dataclass(frozen=True)
class Statement:
    """A fact, before it is put into words."""

    sender: Person
    key: str
    values: Json
    ago: int  # Working days before today.


@dataclass(frozen=True)
class Remark:
    sender: Person
    text: str
    ago: int
    points: Sequence[str] = ()
    """If there are any, the user mailed them as notes of a call, and `text` is the answer."""
    is_barred: bool = False
    """It comes by the channel that does not count."""


def routes_of(scene: "Scene", sender: Person, *, barred: bool) -> list[str]:
    """Those of the channel that does not count, or all the others."""
    routes = scene.level.pick(*(STAFF_ROUTES if sender.team else OUTSIDERS_ROUTES))
    if not scene.commented:
        routes = [route for route in routes if CHANNEL_OF.get(route) != "comments"]
    return [route for route in routes if (CHANNEL_OF.get(route, "mail") == scene.barred_channel) == barred]


class Delivery:
    def __init__(self, scene: "Scene") -> None:
        self.scene, self.dice = scene, scene.dice
        self._threads: dict[Person, Thread] = {}
        self._replies: list[Json] = []
        sent = scene.company.notes_sent
        self._spare_notes = self.dice.shuffled(
            note for note in notes.WORDING["cases"] if note["subject"] not in sent
        )

    def deliver(self, remarks: Sequence[Remark]) -> None:
        timed = [(self.scene.moment(one.sender, (one.ago, one.ago)), one) for one in remarks]
        for at, remark in sorted(timed, key=lambda pair: pair[0]):
            if remark.points:
                self._check_notes(remark, at)
            else:
                self._send(remark.sender, remark.text, at, self._route(remark))

    def _route(self, remark: Remark) -> str:
        return self.dice.deal("route", routes_of(self.scene, remark.sender, barred=remark.is_barred))

    def _send(self, sender: Person, text: str, at: datetime, route: str) -> None:
        scene = self.scene
        file = scene.commented if at.date() >= scene.day_ago(OLDEST) else None  # It was made before that.
        if route in ("direct", "space"):
            scene.chat(sender, scene.me if route == "direct" else SPACE, text, at)
        elif route == "comment" and file:
            scene.comment(file, sender, text, at)
        elif route == "reply" and file:
            self._reply_to_comment(file, sender, text, at)
        elif route == "aside" and self._spare_notes:
            note = self._spare_notes.pop()
            body = f"{note['text']}\n\n{self._say('aside')} {text}"
            scene.thread(note["subject"]).send(sender, [scene.me], body, at)
        elif route == "attachment":
            lines = [self._say("notes_filler"), text, self._say("notes_filler")]
            attachments = {NOTES_FILE: "\n".join(lines) + "\n"}
            thread = scene.thread(self._say("notes_subject"))
            thread.send(sender, [scene.me], self._say("notes_cover"), at, attachments=attachments)
        else:
            if sender not in self._threads or self.dice.chance(0.4):
                self._threads[sender] = scene.thread(scene.text("subject"))
            self._threads[sender].send(sender, [scene.me], text, at)

    def _reply_to_comment(self, file: File, sender: Person, text: str, at: datetime) -> None:
        if not self._replies:
            opened = self.scene.moment(self.scene.me, (OLDEST + 1, OLDEST + 1))
            comment = self.scene.comment(file, self.scene.me, self._say("call_for_replies"), opened)
            comment["replies"] = self._replies
        self._replies.append({"author": sender.address, "text": text, "date": at.isoformat()})

    def _check_notes(self, remark: Remark, at: datetime) -> None:
        me, thread = self.scene.me, self.scene.thread(self._say("call_subject"))
        points = "\n".join(f"{number}. “{point}”" for number, point in enumerate(remark.points, 1))
        asked = at - timedelta(seconds=self.dice.number(300, 3000))
        thread.send(me, [remark.sender], f"{self._say('call_notes')}\n\n{points}", asked)
        thread.send(remark.sender, [me], remark.text, at)

    def _say(self, key: str) -> str:
        return COMMON.say(key, self.dice)
