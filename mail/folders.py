"""A mailbox as the mail tools see it: each message lies in one folder, which follows from its labels."""

from functools import cached_property
from typing import cast

from django.db.models import Case, Count, Q, TextField, Value, When
from django.db.models.lookups import Exact

from mail.models import Label, Message
from mail.system_labels import DRAFT, INBOX, SENT, SPAM, TRASH, UNREAD
from worlds.models.records import RecordQuerySet

SENT_MAIL, DRAFTS, BIN, SCHEDULED = "Sent", "Drafts", "Trash", "Scheduled"
SYSTEM_FOLDERS = (INBOX, SENT_MAIL, DRAFTS, BIN, SCHEDULED)
# Places that only Gmail has. Each is a folder while it holds mail.
JUNK, ARCHIVE = "Spam", "Archive"
FOLDER_LABELS = {INBOX: INBOX, SENT_MAIL: SENT, DRAFTS: DRAFT, BIN: TRASH}


class Folders:
    """One user's, as they are when it is first asked."""

    def __init__(self, user: str) -> None:
        self.user = user

    @cached_property
    def labels(self) -> list[Label]:
        return list(Label.objects.filter(user=self.user))

    @cached_property
    def own(self) -> dict[str, Label]:
        """The labels that are folders, by name."""
        return {one.name: one for one in self.labels if one.is_folder and one.name not in SYSTEM_FOLDERS}

    def messages(self, found: RecordQuerySet[Message] | None = None) -> RecordQuerySet[Message]:
        """With `folder_name` on each."""
        found = Message.objects.filter(user=self.user) if found is None else found
        return cast(RecordQuerySet[Message], found.annotate(folder_name=self.of_message()))

    def name_of(self, message: Message) -> str:
        if not hasattr(message, "folder_name"):
            return str(
                Message.objects.filter(key=message.key).values_list(self.of_message(), flat=True).get()
            )
        return str(message.folder_name)

    def holding(self, folder: str, found: RecordQuerySet[Message] | None = None) -> RecordQuerySet[Message]:
        return self.messages(found).filter(Exact(self.of_message(), folder))

    def exists(self, folder: str) -> bool:
        if folder in SYSTEM_FOLDERS or folder in self.own:
            return True
        return folder in (JUNK, ARCHIVE) and self.holding(folder).exists()

    def counts(self) -> dict[str, tuple[int, int]]:
        """How many messages each folder holds, and how many of them are unread. By name."""
        rows = (
            Message.objects.filter(user=self.user)
            .values(name=self.of_message())
            .annotate(total=Count("id"), unread=Count("id", filter=_has(UNREAD)))
            .order_by()
        )
        empty = dict.fromkeys([*SYSTEM_FOLDERS, *self.own], (0, 0))
        return dict(sorted((empty | {row["name"]: (row["total"], row["unread"]) for row in rows}).items()))

    def label_of(self, folder: str) -> str | None:
        if folder in self.own:
            return self.own[folder].label_id
        return SPAM if folder == JUNK else FOLDER_LABELS.get(folder)

    def of_message(self) -> Case:
        """Where several labels could say, `Message.folder` chooses among them."""
        open_places = {SENT_MAIL: SENT, INBOX: INBOX} | {name: one.label_id for name, one in self.own.items()}
        tests = [
            (BIN, _has(TRASH)),
            (SCHEDULED, Q(send_at__isnull=False)),
            (DRAFTS, _has(DRAFT)),
            (JUNK, _has(SPAM)),
            *((name, Q(folder=name) & _has(label)) for name, label in open_places.items()),
            (ARCHIVE, Q(folder=ARCHIVE) & ~_has(INBOX)),
            *((name, _has(label)) for name, label in open_places.items()),
        ]
        whens = (When(test, then=Value(name)) for name, test in tests)
        return Case(*whens, default=Value(ARCHIVE), output_field=TextField())


def _has(label_id: str) -> Q:
    return Q(label_ids__contains=[label_id])
