from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from google_api.discovery import Json
from mail.access import DEFAULT_MAILBOX, access_mailbox, label_key
from mail.actions.labels import MAX_NAME, checked_color
from mail.models import Label, Mailbox, Setting, SettingsAddress
from mail.preferences import BLANK_SEND_AS, Role
from mail.system_labels import DRAFT, SYSTEM_LABELS
from worlds.models import Account
from worlds.scope import current_world
from worlds.seeding import SeedModel, SeedPath, refs_of
from worlds.seeding.formats import filled

LabelName = Annotated[str, Field(min_length=1, max_length=MAX_NAME)]


class SeedLabel(SeedModel):
    name: LabelName
    ref: str | None = None
    id: Annotated[str, Field(pattern=r"^Label_[A-Za-z0-9_]{1,40}$")] | None = None
    label_list_visibility: Literal["labelShow", "labelShowIfUnread", "labelHide"] = "labelShow"
    message_list_visibility: Literal["show", "hide"] = "show"
    color: dict[str, str] | None = None
    """`textColor` and `backgroundColor`, from Gmail's palette."""
    folder: bool = True
    """The mail tools list it as a folder."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str | int) else value


class Labels:
    """One user's labels while a seed loads. A name that is new makes a label."""

    def __init__(self, user: str) -> None:
        self.user = user
        self.ids = {label.name: label.label_id for label in Label.objects.filter(user=user)}

    def id_of(self, name: str) -> str:
        if name in SYSTEM_LABELS or name in self.ids.values():
            return name
        if name in self.ids:
            return self.ids[name]
        loosely = {own.casefold(): label_id for own, label_id in self.ids.items()}
        loosely |= {label.lower(): label for label in SYSTEM_LABELS} | {"drafts": DRAFT}
        return loosely.get(name.casefold()) or self.add(SeedLabel(name=name)).label_id

    def add(self, seed: SeedLabel) -> Label:
        mailbox = access_mailbox(self.user)
        label_id = seed.id or f"Label_{mailbox.next_label}"
        mailbox.next_label += not seed.id
        mailbox.save()
        self.ids[seed.name] = label_id
        return Label.objects.create(
            key=label_key(self.user, label_id),
            user=self.user,
            label_id=label_id,
            name=seed.name,
            label_list_visibility=seed.label_list_visibility,
            message_list_visibility=seed.message_list_visibility,
            color=checked_color(seed.color and {name: text.lower() for name, text in seed.color.items()}),
            is_folder=seed.folder,
        )


def load(account: Account, seeds: list[SeedLabel], place: SeedPath) -> None:
    """Also makes what every mailbox starts with."""
    user = account.key
    numbers = [
        int(digits) for seed in seeds if seed.id and (digits := seed.id[6:]).isdecimal() and len(digits) < 10
    ]
    mailbox = Mailbox.objects.find(user) or _new_mailbox(account)
    least = mailbox.next_label if current_world().extending else 1
    mailbox.next_label = max(max(numbers, default=0) + 1, least)
    mailbox.save()
    labels = Labels(user)
    for index, seed in enumerate(seeds):
        if seed.name in labels.ids or (seed.name in SYSTEM_LABELS and not seed.id):
            place[index]["name"].problem(f"There is already a label {seed.name!r}.")
            continue
        with place[index].attempt():
            place[index].name(seed.ref, "mail.label", labels.add(seed).label_id, user)


def usual_alias(user: str) -> str:
    return DEFAULT_MAILBOX if Account.objects.values_list("key", flat=True).first() == user else user


def _new_mailbox(account: Account) -> Mailbox:
    user = account.key
    Setting.objects.create(key=user, values={})
    SettingsAddress.objects.create(
        key=SettingsAddress.key_for(user, Role.SEND_AS, user),
        user=user,
        role=Role.SEND_AS,
        address=account.email,
        details=BLANK_SEND_AS | {"isDefault": True},
    )
    return Mailbox(key=user, alias=usual_alias(user))


def export(account: Account) -> list[Json]:
    refs = refs_of("mail.label", account.key)
    return [
        filled(
            ref=refs.get(label.label_id),
            id=label.label_id,
            name=label.name,
            label_list_visibility=label.label_list_visibility != "labelShow" and label.label_list_visibility,
            message_list_visibility=label.message_list_visibility != "show" and label.message_list_visibility,
            color=label.color,
        )
        | ({} if label.is_folder else {"folder": False})
        for label in Label.objects.filter(user=account.key)
    ]
