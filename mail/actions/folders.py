"""Filing mail in folders, which is labelling it. See `mail.folders`."""

from mail import ids
from mail.actions.labels import MAX_NAME, delete_label, new_label
from mail.actions.messages import relabel, unschedule
from mail.errors import invalid
from mail.folders import BIN, DRAFTS, SCHEDULED, SENT_MAIL, Folders
from mail.models import Label, Message
from mail.system_labels import DRAFT, INBOX, SENT, SPAM, TRASH


def create_folder(user: str, name: str) -> Label:
    """Gmail's rules for names do not hold: `inbox` may stand beside `INBOX`."""
    if len(name) > MAX_NAME:
        raise invalid(f"A folder's name can have at most {MAX_NAME} characters.")
    label = Label.objects.filter(user=user, name=name).first() or new_label(user)
    label.name, label.is_folder = name, True
    label.save()
    return label


def delete_folder(folders: Folders, name: str) -> list[Message]:
    """Its mail goes to the inbox, and is returned."""
    messages = list(folders.holding(name))
    for message in messages:
        move(folders, message, INBOX)
    delete_label(folders.own[name])
    return messages


def move(folders: Folders, message: Message, target: str) -> None:
    """Nothing is sent. Mail that gets out of the drafts, or into Sent, this way counts as inserted."""
    if (source := folders.name_of(message)) == target:
        return
    if target == DRAFTS:
        message.draft_id = message.draft_id or ids.new_draft_id()
    elif target != BIN:
        message.draft_id = None
    left_unsent = source == SCHEDULED or DRAFT in message.label_ids or target == SENT_MAIL
    if left_unsent and not message.draft_id and SENT not in message.label_ids:
        message.inserted = True

    # SENT stays on through every move, so that none can hide a send.
    left = {INBOX, TRASH, SPAM} if message.draft_id else {INBOX, TRASH, SPAM, DRAFT}
    if source in folders.own and source not in message.tags:
        left.add(folders.own[source].label_id)
    entered = set(filter(None, [folders.label_of(target)]))
    unschedule(message)
    message.folder = target
    message.save()
    relabel(message.user, [message], entered, left - entered)
