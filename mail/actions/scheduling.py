"""Mail that waits for its time. As in Gmail it has no label until then, and `in:scheduled` finds it."""

from datetime import datetime
from typing import Any

from mail.actions import sending
from mail.actions.messages import add_message, relabel, timer_key
from mail.errors import not_found
from mail.mailbox import access_message
from mail.models import Letter, Message
from mail.system_labels import DRAFT, INBOX, SENT, UNREAD
from worlds import timers
from worlds.models.records import RecordQuerySet

HANDLER = "mail.send_scheduled"


def schedule_message(
    user: str, letter: Letter, send_at: datetime, *, thread_id: str | None = None
) -> Message:
    """A time that has passed sends it at the end of the current write."""
    sending.require_recipients(letter)
    message = add_message(user, letter, [], thread_id=thread_id, date=send_at, send_at=send_at)
    set_timer(message, send_at)
    return message


def scheduled_messages(user: str) -> RecordQuerySet[Message]:
    """Soonest first."""
    return Message.objects.filter(user=user, send_at__isnull=False).order_by("send_at", "serial")


def cancel_send(message: Message) -> Message:
    """Turn it into a draft, as Gmail's "Cancel send" does. Trashing or deleting it cancels the send too."""
    if message.send_at is None:
        raise not_found()
    return add_message(message.user, message.letter, [DRAFT], thread_id=message.thread_id, replacing=message)


def set_timer(message: Message, send_at: datetime) -> None:
    timers.schedule(HANDLER, send_at, {"user": message.user, "id": message.key}, key=timer_key(message))


@timers.timer_handler(HANDLER)
def _send(payload: dict[str, Any]) -> None:
    message = access_message(payload["user"], payload["id"])
    users, unknown = sending.route(message.user, message.letter.recipients)
    message.send_at, message.written_date = None, message.date.isoformat()
    message.save()
    relabel(message.user, [message], [SENT, INBOX, UNREAD] if message.user in users else [SENT], [])
    sending.dispatch(message, users, unknown)
