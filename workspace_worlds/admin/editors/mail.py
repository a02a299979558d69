"""The fields that only mail has."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from django import forms

from mail import system_labels
from mail.letters import read_letter
from mail.mime import parsing
from mail.mime.headers import Party
from mail.seeding.export import plain_keys
from mail.seeding.format import SeedMail
from workspace_worlds.admin.editors.base import Data, Field, Item, Known, put

USUAL_LABELS = ["INBOX", "UNREAD", "STARRED", "IMPORTANT", "SENT", "DRAFT", "SPAM", "TRASH"]
CONTENT_KEYS = {field.alias or name for name, field in SeedMail.model_fields.items()}


def label_title(name: str) -> str:
    return name.removeprefix("CATEGORY_").capitalize() if name in system_labels.SYSTEM_LABELS else name


@dataclass(frozen=True)
class Labels(Field):
    """Gmail's own labels, and the user's, to tick."""

    usual: ClassVar = [label for label in USUAL_LABELS if label not in system_labels.SET_BY_GMAIL]

    def form_field(self, item: Item, known: Known) -> forms.Field:
        names = [*self.usual, *known("labels", "name"), *self.read(item)]
        choices = {name: label_title(name) for name in names}
        return forms.MultipleChoiceField(choices=choices, widget=forms.CheckboxSelectMultiple)

    def read(self, item: Item) -> list[str]:
        return [str(name) for name in item.items(self.path)]

    def titles(self, item: Item) -> list[str]:
        return [label_title(name) for name in self.read(item)]

    def show(self, item: Item) -> str:
        return ", ".join(self.titles(item))


@dataclass(frozen=True)
class MailLabels(Labels):
    """Shows where a mail without `labels` will lie. With every tick taken away, it is archived."""

    usual: ClassVar = USUAL_LABELS

    def read(self, item: Item) -> list[str]:
        if item.get(self.path) is not None or item.get("send_at"):
            return super().read(item)
        if not item.data:
            return ["INBOX", "UNREAD"]
        own = Party.of(item.text("from") or item.owner).address.lower() == item.owner.lower()
        return ["DRAFT" if item.get("draft_id") else "SENT" if own else "INBOX"]

    def titles(self, item: Item) -> list[str]:
        return [*["Scheduled"] * bool(item.get("send_at")), *super().titles(item)]

    def write(self, data: Data, value: Sequence[str]) -> None:
        put(data, self.path, list(value))


def sender_name(item: Item) -> str:
    sender = Party.of(item.text("from") or item.owner)
    return sender.name or sender.address


def unpack_mail(data: Data) -> Data:
    """A mail that is given as MIME, in the keys that a person would write."""
    if not data.get("raw"):
        return dict(data)
    raw = base64.b64decode(data["raw"])
    date = parsing.read_date(parsing.parse(raw, headers_only=True).get("date", ""))
    rest = {key: value for key, value in data.items() if key != "raw"}
    return plain_keys(raw, read_letter(raw)) | ({"date": date.isoformat()} if date else {}) | rest


def repack_mail(written: Any, edited: Data) -> Data:
    """It keeps its exact bytes for as long as nobody edits what it says."""
    if not written.get("raw"):
        return edited
    unpacked = unpack_mail(written)
    if any(unpacked.get(key) != edited.get(key) for key in CONTENT_KEYS):
        return edited
    kept = {key: value for key, value in edited.items() if key in written or unpacked.get(key) != value}
    return kept | {"raw": written["raw"]}


def unpack_label(data: Any) -> Data:
    return dict(data) if isinstance(data, dict) else {"name": str(data)}


def repack_filter(written: Any, edited: Data) -> Data:
    return {"criteria": {}, "action": {}} | edited
