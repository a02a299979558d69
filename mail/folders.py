"""A mailbox as the mail tools see it: each message lies in one folder, which follows from its labels."""

from functools import cached_property

from django.db.models import Case, Q, TextField, Value, When

from mail.models import Label
from mail.system_labels import DRAFT, INBOX, SENT, SPAM, TRASH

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
