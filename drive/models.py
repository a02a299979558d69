"""Files, and what hangs on them.

Deleting a file leaves its permissions, revisions and comments behind, out of anyone's reach. That
way the diff shows the deletion as the one change that it is.
"""

from collections.abc import Sequence
from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import OpClass
from django.db import models

from drive import mime
from drive.search import sorting
from worlds.models import Content, Record, record_gin_index, record_index, record_text_index
from worlds.parsing.words import spaced_words
from worlds.scope import current_world

DRIVE_SPACE = "drive"
APP_SPACE = "appDataFolder"


class Stored(models.Model):
    """One version of a file's content."""

    content = models.ForeignKey(Content, models.DO_NOTHING, null=True, related_name="+")
    # What the bytes are. For a Doc or a Sheet, its `Format` decides.
    content_type = models.TextField(blank=True)
    size = models.BigIntegerField(default=0)
    md5 = models.TextField(blank=True)
    sha1 = models.TextField(blank=True)
    sha256 = models.TextField(blank=True)
    revision_id = models.TextField(blank=True)
    original_filename = models.TextField(blank=True)

    class Meta:
        abstract = True

    def take_content(self, source: "Stored") -> None:
        for field in Stored._meta.fields:
            setattr(self, field.attname, getattr(source, field.attname))


class File(Record, Stored):
    """A file, folder or shortcut, or the top folder of a shared drive. The key is its id."""

    name = models.TextField()
    mime_type = models.TextField()
    description = models.TextField(blank=True)
    owner = models.TextField(blank=True)  # Nobody, in a shared drive.
    # The user that diffs and refs list the file under. It stays when the owner changes.
    creator = models.TextField()
    made_by_app = models.BooleanField(default=False)
    parent = models.TextField(blank=True, db_collation="C")
    space = models.TextField(default=DRIVE_SPACE)
    created_at = models.DateTimeField()
    modified_at = models.DateTimeField()
    modified_by = models.TextField()
    version = models.BigIntegerField(default=1)
    trashed_at = models.DateTimeField(null=True)  # Set only where the file itself was trashed.
    trashed_by = models.TextField(blank=True)
    properties = models.JSONField(default=dict)
    app_properties = models.JSONField(default=dict)
    color = models.TextField(blank=True)
    writers_can_share = models.BooleanField(default=True)
    download_role = models.TextField(default="reader")  # The least role that may download or copy.
    lock = models.JSONField(null=True)  # A content restriction: `by`, `at`, `reason`, `owner_only`.
    target = models.TextField(blank=True)
    target_type = models.TextField(blank=True)
    # Of a shared drive's top folder: `restrictions`, `domain`, `request_id` and `hidden_by`.
    drive_settings = models.JSONField(null=True)

    # What each user has of their own. Times are RFC 3339 with milliseconds, which sorts as text.
    starred_by = ArrayField(models.TextField(), default=list)
    viewed_times = models.JSONField(default=dict)
    modified_times = models.JSONField(default=dict)

    # Worked out by `drive.tree` from the folders above and the permissions, so that a read needs neither.
    ancestors = ArrayField(models.TextField(), default=list)
    drive = models.TextField(blank=True)
    trashed = models.BooleanField(default=False)
    roles = models.JSONField(default=dict)
    shared_times = models.JSONField(default=dict)  # Of the users and groups that it is directly shared with.
    pending_owner = models.TextField(blank=True)

    # Worked out by `index`.
    name_words = models.TextField()
    description_words = models.TextField()
    alphabetical_name = models.TextField(db_collation="C")
    natural_name = models.TextField(db_collation="C")

    class Meta(Record.Meta):
        indexes = [
            record_index("modified_at", "serial", name="drive_file_recent"),
            record_index("alphabetical_name", "serial", name="drive_file_by_name"),
            record_index("parent", name="drive_file_children"),
            record_gin_index("ancestors", name="drive_file_descendants"),
            record_gin_index("roles", name="drive_file_roles"),
            record_gin_index(OpClass("name_words", "gin_trgm_ops"), name="drive_file_words"),
        ]

    @property
    def is_folder(self) -> bool:
        return self.mime_type == mime.FOLDER

    @property
    def is_binary(self) -> bool:
        return not self.mime_type.startswith(mime.NATIVE)

    @property
    def is_document(self) -> bool:
        return self.mime_type in (mime.DOC, mime.SHEET)

    @property
    def is_top(self) -> bool:
        return not self.parent

    def index(self) -> None:
        self.name_words, self.description_words = spaced_words(self.name), spaced_words(self.description)
        self.alphabetical_name, self.natural_name = (
            sorting.alphabetical(self.name),
            sorting.natural(self.name),
        )


class FileText(Record):
    """What a file says, for search and for checks. The key is the file's.

    `text` is empty for a Doc or a Sheet that is indexed in parts. `drive.texts.current` gives any file's.
    """

    text = models.TextField(blank=True)
    hint = models.TextField(blank=True)  # Google's `indexableText`.
    words = models.TextField()

    class Meta(Record.Meta):
        indexes = [record_text_index("words", name="drive_text_words")]

    def index(self) -> None:
        self.words = spaced_words(self.text) + spaced_words(self.hint)


class Unnumbered(Record):
    """A row that takes no number from the world's counter, so that it never moves the ids in a seed."""

    class Meta(Record.Meta):
        abstract = True

    @classmethod
    def put(cls, rows: Sequence[Self]) -> None:
        """Add the rows, or replace those that have their keys."""
        for row in rows:
            row.serial = 0
        if rows:
            cls.objects.bulk_update(rows, ())


class SearchPart(Unnumbered):
    """The words of one part of a Doc or a Sheet. The key is `FILE/PART`."""

    journaled = False

    file = models.TextField(db_collation="C")
    words = models.TextField()

    class Meta(Record.Meta):
        indexes = [
            record_index("file", name="drive_part_file"),
            record_text_index("words", name="drive_part_words"),
        ]


class Block(Unnumbered):
    """A piece of a Doc or a Sheet. The key is a hash of the text. See `drive.documents.blocks`."""

    journaled = False  # It is never changed or deleted, so every earlier version finds its blocks.

    text = models.TextField()


class Permission(Record):
    """A grant made on the file itself. Ownership is `File.owner`. The key is `FILE/PERMISSION_ID`."""

    file = models.TextField(db_collation="C")
    grantee = models.TextField()
    type = models.TextField()
    role = models.TextField()
    # An expired permission stays, so that the passing of time is no change in a diff.
    expires_at = models.DateTimeField(null=True)
    pending_owner = models.BooleanField(default=False)
    shared_by = models.TextField()
    shared_at = models.DateTimeField()
    # Nobody asked for it: it came of creating a shared drive, or of giving a file away.
    derived = models.BooleanField(default=False)

    class Meta(Record.Meta):
        indexes = [record_index("file", name="drive_permission_file")]

    @property
    def expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= current_world().now


class Revision(Record, Stored):
    """The key is `FILE/REVISION_ID`."""

    file = models.TextField(db_collation="C")
    modified_at = models.DateTimeField()
    modified_by = models.TextField()
    keep_forever = models.BooleanField(default=False)

    class Meta(Record.Meta):
        indexes = [record_index("file", "serial", name="drive_revision_file")]


class Comment(Record):
    """A comment or, with a `thread`, a reply to one."""

    file = models.TextField(db_collation="C")
    thread = models.TextField(blank=True, db_collation="C")
    author = models.TextField()
    text = models.TextField(blank=True)
    created_at = models.DateTimeField()
    modified_at = models.DateTimeField()
    deleted = models.BooleanField(default=False)
    anchor = models.TextField(blank=True)
    quote = models.TextField(blank=True)
    resolved = models.BooleanField(null=True)  # Unset until a reply resolves or reopens it.
    action = models.TextField(blank=True)

    class Meta(Record.Meta):
        indexes = [record_index("file", "thread", "serial", name="drive_comment_file")]


class Proposal(Record):
    """A request for access that nobody has answered yet."""

    file = models.TextField(db_collation="C")
    requester = models.TextField()
    recipient = models.TextField()
    role = models.TextField()
    message = models.TextField(blank=True)
    created_at = models.DateTimeField()

    class Meta(Record.Meta):
        indexes = [record_index("file", "serial", name="drive_proposal_file")]


class Change(Record):
    """An entry of the change log. The key is the token for the place just after it."""

    journaled = False  # It only feeds `changes.list`, and no kind shows it.

    file = models.TextField(db_collation="C")
    drives = ArrayField(models.TextField())  # Where it was before and after; "" is My Drive.
    space = models.TextField()
    # Whose feeds it is in: those who could find the file before the change, or after it.
    audience = ArrayField(models.TextField())
    at = models.DateTimeField()

    class Meta(Record.Meta):
        indexes = [
            record_index("serial", name="drive_change_order"),
            record_index("file", "serial", name="drive_change_file"),
        ]
