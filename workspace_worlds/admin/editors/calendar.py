"""The fields that only events have."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from django import forms

from workspace_worlds.admin.editors import phrases
from workspace_worlds.admin.editors.base import Data, Field, Item, Known, put
from workspace_worlds.admin.editors.fields import When

FREQUENCIES = {"": "Never", "DAILY": "Daily", "WEEKLY": "Weekly", "MONTHLY": "Monthly", "YEARLY": "Yearly"}
DAYS = {name[:2].upper(): name for name in ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")}
RULE = "RRULE:"


@dataclass(frozen=True)
class EventTime(When):
    """A plain time, or Google's mapping, whose time zone it keeps."""

    def read(self, item: Item) -> str:
        if not isinstance(value := item.get(self.path), dict):
            return super().read(item)
        return phrases.time_in_words(str(value.get("at") or value.get("dateTime") or value.get("date")))

    def write(self, data: Data, value: str) -> None:
        if value and (zone := Item(data).get(f"{self.path}.timeZone")):
            put(data, self.path, {"at": self.written(value), "timeZone": zone})
        else:
            super().write(data, value)


@dataclass(frozen=True, kw_only=True)
class RulePart(Field):
    """One part of an event's RRULE, such as `COUNT`. Its other parts and lines stay as they are."""

    part: str

    @property
    def name(self) -> str:
        return self.part.lower()

    def form_field(self, item: Item, known: Known) -> forms.Field:
        if self.part == "FREQ":
            return forms.ChoiceField(choices=FREQUENCIES)
        if self.part == "BYDAY":
            days = DAYS | {day: day for day in self.read(item) if day not in DAYS}  # Such as 2TU.
            return forms.MultipleChoiceField(choices=days, widget=forms.CheckboxSelectMultiple)
        if self.part == "UNTIL":
            return forms.DateField(widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
        return forms.IntegerField(min_value=1)

    def read(self, item: Item) -> Any:
        text = _parts(item).get(self.part, "")
        if self.part == "BYDAY":
            return text.split(",") if text else []
        if self.part == "UNTIL" and text:
            return date.fromisoformat(text[:8])
        return int(text) if text.isdecimal() else text

    def show(self, item: Item) -> str:
        if isinstance(value := self.read(item), list):
            return ", ".join(DAYS.get(day) or day for day in value)
        return str(value and FREQUENCIES.get(value, value))

    def write(self, data: Data, value: Any) -> None:
        item = Item(data)
        lines, parts = [str(line) for line in item.items(self.path)], _parts(item)
        text = ",".join(value) if isinstance(value, list) else str(value or "").replace("-", "")
        if self.part == "FREQ" and not text:
            put(data, self.path, None)
        elif self.part != "FREQ" and "FREQ" not in parts:
            if text:
                raise ValueError("Choose how often the event repeats.")
        else:
            rule = RULE + ";".join(f"{k}={v}" for k, v in (parts | {self.part: text}).items() if v)
            if first := next((line for line in lines if line.upper().startswith(RULE)), None):
                lines.remove(first)
            put(data, self.path, [rule, *lines])


def unpack_guest(data: Any) -> Data:
    return dict(data) if isinstance(data, dict) else {"email": data}


def _parts(item: Item) -> dict[str, str]:
    lines = (str(line).upper() for line in item.items("recurrence"))
    rule = next((line.removeprefix(RULE) for line in lines if line.startswith(RULE)), "")
    return {name: value for name, _, value in (part.partition("=") for part in rule.split(";") if part)}
