"""One store for both faces. People are named by their address in lower case.

A `slack` column holds the fields of Slack's API that have no column, as a state file gave them.
Times are microseconds since 1970, and 0 stands for none.
"""

from django.db import models
from django.db.models.functions import Left

from worlds.models import Content, Record
from worlds.models.records import record_index, record_text_index

HOME = "default"  # The workspace that Google Chat shows. Only a Slack state file can bring others.
FIRST_NUMBER = 1000
INDEXED = 200  # Characters. A whole text may be too long for an index.

SPACE, GROUP, DIRECT = "SPACE", "GROUP_CHAT", "DIRECT_MESSAGE"
MEMBER, MANAGER = "ROLE_MEMBER", "ROLE_MANAGER"


class Workspace(Record):
    """A Slack workspace. The home one has no row until something in it is written."""

    imported = models.BooleanField(default=False, help_text="Its people are its rows, not the world's users.")
    bot_user_id = models.TextField(blank=True)
    admin_mode = models.BooleanField(default=False)
    next_channel = models.BigIntegerField(default=FIRST_NUMBER)
    last_file = models.BigIntegerField(default=FIRST_NUMBER)
    other_counters = models.JSONField(default=dict, help_text="Those of a state file that nothing here uses.")

    journaled = False


class LastTimestamp(Record):
    """The latest time that any message was given. There is one row."""

    micros = models.BigIntegerField()

    journaled = False


class Person(Record):
    """Someone in a workspace. A user of the world needs no row; see `chat.people`."""

    workspace = models.TextField(db_collation="C")
    address = models.TextField(db_collation="C")
    slack_id = models.TextField(db_collation="C")
    name = models.TextField(blank=True)
    slack = models.JSONField()

    class Meta(Record.Meta):
        indexes = [record_index("slack_id", name="chat_person_slack_id")]


class Space(Record):
    """A named space (a channel), a group chat or a direct message. The key is Google's id."""

    workspace = models.TextField(db_collation="C")
    slack_id = models.TextField(db_collation="C")
    type = models.TextField()
    name = models.TextField(blank=True)
    description = models.TextField(blank=True, help_text="Slack's purpose.")
    guidelines = models.TextField(blank=True)
    topic = models.TextField(blank=True)
    domain = models.TextField(help_text="Of the organization that it belongs to.")
    public = models.BooleanField(default=False, help_text="Anyone in its domain may read and join it.")
    external = models.BooleanField(default=False, help_text="People from other domains may be added.")
    archived = models.BooleanField(default=False)
    participants = models.TextField(blank=True, help_text="Finds a direct message or a group chat again.")
    creator = models.TextField(blank=True)
    created = models.BigIntegerField(default=0)
    request_id = models.TextField(blank=True)
    has_message_list = models.BooleanField(default=True, help_text="A state file may leave an empty one out.")
    slack = models.JSONField()

    class Meta(Record.Meta):
        indexes = [
            record_index("slack_id", name="chat_space_slack_id"),
            models.Index("layer", Left("participants", INDEXED), name="chat_space_participants"),
            models.Index("layer", Left("name", INDEXED), name="chat_space_name"),
        ]


class Member(Record):
    """The key is `SPACE/ADDRESS`."""

    space = models.TextField(db_collation="C")
    user = models.TextField(db_collation="C")
    role = models.TextField(default=MEMBER)
    joined = models.BigIntegerField(default=0)

    class Meta(Record.Meta):
        indexes = [
            record_index("space", name="chat_member_space"),
            record_index("user", name="chat_member_user"),
        ]


class Message(Record):
    """The key is `SPACE/THREAD.ID`. A deleted message stays, with no content, as it does at Google."""

    space = models.TextField(db_collation="C")
    thread = models.TextField(db_collation="C", help_text="The key of the thread's first message.")
    is_reply = models.BooleanField(default=False)
    sender = models.TextField(db_collation="C", blank=True)
    ts = models.TextField(help_text="Slack's id: `created` in seconds, as it was written.")
    created = models.BigIntegerField()
    text = models.TextField(blank=True, help_text="As it was written, with its markup.")
    mentions = models.JSONField(default=dict, help_text="The address and name for each mention in `text`.")
    edited = models.BigIntegerField(default=0)
    editor = models.TextField(blank=True)
    deleted = models.BigIntegerField(default=0)
    deleter = models.TextField(blank=True)
    has_files = models.BooleanField(default=False)
    # Names that a client of Google's API chose.
    client_id = models.TextField(blank=True)
    request_id = models.TextField(blank=True)
    thread_key = models.TextField(blank=True)
    # For search. Slack's finds any part of the text, and Google's whole words.
    folded = models.TextField(blank=True)
    words = models.TextField(blank=True)
    slack = models.JSONField(null=True, help_text="Null where Slack's fields all follow from the columns.")

    class Meta(Record.Meta):
        indexes = [
            record_index("space", "created", name="chat_message_space"),
            record_index("thread", "created", name="chat_message_thread"),
            record_index("-created", "serial", name="chat_message_order"),
            record_index("-created", "serial", name="chat_message_files", condition=models.Q(has_files=True)),
            record_index(
                "-created", "serial", name="chat_message_slack", condition=models.Q(slack__isnull=False)
            ),
            record_index("sender", name="chat_message_sender"),
            record_index("client_id", name="chat_message_client", condition=~models.Q(client_id="")),
            record_index("request_id", name="chat_message_request", condition=~models.Q(request_id="")),
            record_index("thread_key", name="chat_message_thread_key", condition=~models.Q(thread_key="")),
            record_text_index("folded", name="chat_message_folded"),
            record_text_index("words", name="chat_message_words"),
        ]


class Reaction(Record):
    space = models.TextField(db_collation="C")
    message = models.TextField(db_collation="C")
    user = models.TextField()
    name = models.TextField(help_text="Slack's name for the emoji.")
    emoji = models.TextField(blank=True, help_text="Empty for a name that Unicode has no emoji for.")

    class Meta(Record.Meta):
        indexes = [record_index("message", name="chat_reaction_message")]


class Pin(Record):
    """The key is its message's."""

    space = models.TextField(db_collation="C")
    user = models.TextField(blank=True)
    created = models.BigIntegerField(default=0)

    class Meta(Record.Meta):
        indexes = [record_index("space", name="chat_pin_space")]


class Attachment(Record):
    space = models.TextField(db_collation="C")
    message = models.TextField(db_collation="C", blank=True, help_text="Empty until the upload is sent.")
    user = models.TextField(blank=True)
    name = models.TextField(blank=True)
    content_type = models.TextField(blank=True)
    # A Slack state file lists files without their bytes.
    content = models.ForeignKey(Content, models.DO_NOTHING, null=True, related_name="+")
    slack = models.JSONField()

    class Meta(Record.Meta):
        indexes = [
            record_index("message", name="chat_attachment_message"),
            record_index("space", name="chat_attachment_space"),
        ]


class ReadState(Record):
    """How far a user has read a space, or one thread in it."""

    space = models.TextField(db_collation="C")
    thread = models.TextField(blank=True)
    user = models.TextField(db_collation="C")
    last_read = models.BigIntegerField()

    class Meta(Record.Meta):
        indexes = [record_index("user", name="chat_read_state_user")]
