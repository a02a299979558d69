"""What vCard and CSV have in common: a contact as People's fields, and its way into a seed."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from dateutil.parser import parserinfo

from mail.person import NAME_PARTS
from worlds.seeding.fields import ADDRESS
from worlds.seeding.formats import Json, Owner, SeedFile, filled

NUMERIC_DATE = re.compile(r"(\d\d?)[/.-] ?(\d\d?)[/.-] ?(\d{4}|\d\d)")
_MIDNIGHT = re.compile(r"[T ]0?0:00(:00(\.0+)?)?(Z|[+-]\d\d:?\d\d)?$| 12:00(:00)? AM$", re.IGNORECASE)
_TYPES = {"home": "home", "work": "work", "other": "other", "mobile": "mobile", "main": "main"}
_TYPES |= {"cell": "mobile", "business": "work", "pager": "pager", "homepage": "homePage"}
_TYPES |= {"home fax": "homeFax", "work fax": "workFax", "business fax": "workFax", "other fax": "otherFax"}
_TYPES |= {"fax": "otherFax", "home page": "homePage", "anniversary": "anniversary"}
_TYPES |= {kind: kind for kind in ("spouse", "child", "mother", "father", "friend", "manager", "assistant")}


@dataclass
class Card:
    place: str
    person: dict[str, list[Json]] = field(default_factory=dict)
    groups: list[str] = field(default_factory=list)

    def add(self, name: str, label: str = "", /, *, preferred: bool = False, **values: object) -> None:
        """One more value of a field such as `phoneNumbers`, if there is anything in it."""
        if item := filled(**values):
            listed = self.person.setdefault(name, [])
            listed.insert(
                0 if preferred else len(listed), item | filled(type=_TYPES.get(label.lower(), label))
            )

    def set(self, name: str, /, **values: object) -> None:
        """More keys for the first value of a field, such as the parts of a name."""
        if item := filled(**values):
            self.person.setdefault(name, [{}])[0].update(item)

    def note(self, text: str) -> None:
        earlier = [item["value"] for item in self.person.get("biographies", [])]
        self.set("biographies", value="\n".join(filter(None, [*earlier, text])))


def add_cards(file: SeedFile, owner: Owner, cards: Iterable[Card]) -> None:
    """A contact's id comes from what it says, so one that is in several files is imported once."""
    contacts, groups = owner.entries("contacts", "id"), owner.entries("contact_groups", "name")
    members: dict[str, dict[str, None]] = {}
    for card in cards:
        if not card.person:
            file.warn("A contact with nothing in it is left out.", card.place)
            continue
        _settle_name(card)
        for item in card.person.get("emailAddresses", []):
            if not ADDRESS.fullmatch(item["value"]):
                file.warn(f"{item['value']!r} is kept, but it is not a mail address.", card.place)
        digest = hashlib.sha256(json.dumps(card.person, sort_keys=True).encode()).digest()
        key = f"c{int.from_bytes(digest[:8]) >> 1}"
        if key in contacts:
            file.warn("A contact that is the same as an earlier one is imported once.", card.place)
        else:
            contacts[key] = file.entry({"id": key, "person": card.person}, card.place)
            owner.section("contacts").append(contacts[key])
        for name in filter(None, (name.removeprefix("* ").strip() for name in card.groups)):
            if name.lower() == "starred":
                contacts[key]["starred"] = True
            elif name.lower().replace(" ", "") != "mycontacts":
                members.setdefault(name, {})[key] = None
    for name, keys in members.items():
        if name not in groups:
            groups[name] = {"name": name}
            owner.section("contact_groups").append(groups[name])
        earlier = groups[name].get("members") or []
        earlier = earlier if isinstance(earlier, list) else [earlier]
        groups[name]["members"] = [*earlier, *(key for key in keys if key not in earlier)]


def read_day(text: str, day_first: bool | None = None) -> Json:
    """People's Date, whose year may be unknown. `day_first` settles 04/07/1990."""
    year, month, day = _numbers(_MIDNIGHT.sub("", text), day_first)
    try:
        date(year or 2000, month, day)
    except ValueError:
        raise ValueError(f"{text!r} is not a date. Write it as 1990-04-07.") from None
    return filled(year=year, month=month, day=day)


def _numbers(text: str, day_first: bool | None) -> tuple[int, int, int]:
    if found := re.fullmatch(r"(?:--|(\d{4}))(\d\d)(\d\d)", text) or re.fullmatch(
        r"(?:-|(\d{4}))[/.-](\d\d?)[/.-](\d\d?)", text
    ):
        return int(found[1] or 0), int(found[2]), int(found[3])
    if found := NUMERIC_DATE.fullmatch(text):
        first, second, year = map(int, found.groups())
        if len(found[3]) == 2:
            raise ValueError(f"{text!r} does not say which century. Write it as 1990-04-07.")
        if day_first is None and first != second and max(first, second) <= 12:
            raise ValueError(f"{text!r} could have its day or its month first. Write it as 1990-04-07.")
        return (year, second, first) if first > 12 or (day_first and second <= 12) else (year, first, second)
    words = re.findall(r"[^\W\d]+|\d+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))
    months = [month for word in words if (month := parserinfo().month(word))]
    numbers = sorted((word for word in words if word.isdecimal()), key=len)
    if len(months) == 1 and [len(number) for number in numbers] in ([1], [2], [1, 4], [2, 4]):
        return int(numbers[1]) if numbers[1:] else 0, months[0], int(numbers[0])
    return 0, 0, 0


def _settle_name(card: Card) -> None:
    """People builds the whole name from its parts, so what the whole says besides needs another place."""
    name = card.person.get("names", [{}])[0]
    if not (known := set(re.findall(r"\w+", " ".join(name.get(part, "") for part in NAME_PARTS)))):
        return
    whole = name.pop("unstructuredName", "")
    rest = " ".join(word for word in whole.split() if not set(re.findall(r"\w+", word)) <= known)
    if rest and "givenName" not in name:  # As under the headers Name and Surname.
        name["givenName"] = rest
    elif rest:
        card.add("fileAses", value=whole)
