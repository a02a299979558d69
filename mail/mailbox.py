"""Finding things in one user's mailbox. Another user's message is as missing as one that never was."""

from collections.abc import Iterable

from mail.errors import not_found
from mail.models import Label, Letter, Mailbox, Message
from worlds.models.records import RecordQuerySet

DEFAULT_MAILBOX = "default"  # The first user's `Mailbox.alias`, unless their seed gives another.

_WITHOUT_SEARCH_WORDS = [
    *(field.name for field in Message._meta.fields),
    *(f"letter__{field.name}" for field in Letter._meta.fields if field.name not in ("prose", "words")),
]


def access_mailbox(user: str) -> Mailbox:
    if mailbox := Mailbox.objects.find(user):
        return mailbox
    raise not_found()


def with_letters(messages: RecordQuerySet[Message]) -> RecordQuerySet[Message]:
    return messages.select_related("letter").only(*_WITHOUT_SEARCH_WORDS)


def access_message(user: str, message_id: str) -> Message:
    return _first(Message.objects.filter(user=user, key=message_id))


def find_messages(user: str, message_ids: Iterable[str]) -> list[Message]:
    return list(Message.objects.filter(user=user, key__in=list(message_ids)))


def access_draft(user: str, draft_id: str) -> Message:
    return _first(Message.objects.filter(user=user, draft_id=draft_id))


def access_thread(user: str, thread_id: str) -> list[Message]:
    """Oldest first."""
    if messages := list(
        with_letters(Message.objects.filter(user=user, thread_id=thread_id)).order_by("date", "serial")
    ):
        return messages
    raise not_found()


def access_label(user: str, label_id: str) -> Label:
    if label := Label.objects.find(label_key(user, label_id)):
        return label
    raise not_found()


def label_key(user: str, label_id: str) -> str:
    return f"{user} {label_id}"


def label_names(users: Iterable[str]) -> dict[str, str]:
    """By `label_key`."""
    return dict(Label.objects.filter(user__in=set(users)).values_list("key", "name"))


def _first(messages: RecordQuerySet[Message]) -> Message:
    for message in with_letters(messages).order_by():
        return message
    raise not_found()
