"""Loads a mailbox in batches, with a few queries for each."""

import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, count, repeat
from operator import length_hint
from typing import Any

from mail import ids
from mail.access import access_mailbox
from mail.actions.scheduling import set_timer
from mail.mime import headers, parsing
from mail.mime.headers import Party
from mail.models import Message, ParsedMail
from mail.parsed_mail import fingerprint, parse_mail, store_mails, topic
from mail.search import vocabulary
from mail.seeding.format import SeedMessage, unpacked
from mail.seeding.labels import Labels
from mail.system_labels import DRAFT, INBOX, SENT, SPAM, TRASH, in_order
from worlds.errors import Refusal
from worlds.models import Account
from worlds.scope import current_world
from worlds.seeding import SeedPath, local_time

BATCH = 250
FIRST_BATCHES = (25, 25, 50, 150)  # Small, so that Postgres has work early.
BATCH_BYTES = 8 * 1024 * 1024
# Messages are written so many at a time. That moves the world's counter, so the ids of drafts depend on it.
WRITTEN_MAILS, WRITTEN_BYTES = 500, 16 * 1024 * 1024
KEPT_MAILS, KEPT_MAIL_BYTES = 4000, 8192
_ZONELESS = re.compile(r"\d{4}-\d\d-\d\d([T ][\d:.]+)?")


@dataclass(slots=True)
class _Entry:
    """What is known of every mail before any is written, so that a reply may come before its original."""

    packed: dict[str, Any]
    place: SeedPath
    date: datetime
    send_at: datetime | None
    key: str
    message_id: str
    answers: list[str]  # Message-IDs, the nearest last.
    subject: str
    ref: str | None
    in_reply_to: str | None
    thread: str | None
    number: str | None
    parent: "_Entry | None" = None
    thread_id: str = ""


_Parsed = tuple[_Entry, SeedMessage, bytes, ParsedMail | Refusal]


def load(account: Account, mails: list[Any], place: SeedPath) -> None:
    """Each mail is a `PackedMessage`."""
    if not mails:
        return
    entries = list(_entries(account, mails, place))
    _link_replies(entries)
    if current_world().extending:
        _join_inherited_threads(account.key, entries, place)
    _assign_threads(entries)
    labels, numbers = Labels(account.key), iter(_numbers(account.key, entries))
    words: set[str] = set()
    known = place.memo.setdefault("parsed mails", {})
    messages: list[Message] = []
    size = 0
    for parsed in _parsed_ahead(Party(account.name, account.email), entries, known):
        _store(parsed, place)
        for entry, seed, raw, parsed_mail in parsed:
            if isinstance(parsed_mail, Refusal):
                entry.place.problem(parsed_mail.message)
                continue
            with entry.place.attempt():
                messages.append(_message(account, entry, seed, parsed_mail, next(numbers), labels))
            words.update(parsed_mail.words)
            size += len(raw)
            if len(messages) == WRITTEN_MAILS or size > WRITTEN_BYTES:
                _write(messages, place)
                messages, size = [], 0
    _write(messages, place)
    if current_world().seeding and len(entries) >= vocabulary.LEAST_MAILS:
        vocabulary.store(account.key, words)


def highest_number(numbers: Iterable[str]) -> int:
    return max((int(text) for text in numbers if re.fullmatch("[0-9]{1,18}", text)), default=0)


def _entries(account: Account, mails: list[dict[str, Any]], place: SeedPath) -> Iterator[_Entry]:
    taken: dict[str, set[str]] = {"id": set(), "draft_id": set(), "number": set()}
    for index, packed in enumerate(mails):
        seed = unpacked(packed)
        for key, values in taken.items():
            if (value := getattr(seed, key)) in values:
                place[index][key].problem(f"Another mail has the {key} {value!r}.")
            elif value:
                values.add(value)
        try:
            yield _entry(account, packed, seed, place[index])
        except ValueError as error:
            place[index].problem(str(error))


def _entry(account: Account, packed: dict[str, Any], seed: SeedMessage, place: SeedPath) -> _Entry:
    head = None if seed.raw is None else parsing.parse(seed.raw, headers_only=True)
    stated = parsing.read_date(head.get("date", "")) if head and "date" not in seed.model_fields_set else None
    date = stated or local_time(seed.date, account.zone)
    send_at = local_time(seed.send_at, account.zone) if seed.send_at else None
    key = seed.id or ids.new_message_id(date)
    if head is not None:
        message_id, subject = head.decoded("message-id"), head.decoded("subject")
        answers = headers.message_ids(f"{head.decoded('references')} {head.decoded('in-reply-to')}")
    else:
        domain = (seed.sender.address if seed.sender else account.key).partition("@")[2]
        message_id, subject = seed.message_id or f"<{key}@{domain}>", seed.subject
        answers = [seed.in_reply_to] if seed.in_reply_to else []
    names = (seed.ref, seed.in_reply_to, seed.thread, seed.number)
    return _Entry(packed, place, date, send_at, key, message_id, answers, subject, *names)


def _link_replies(entries: list[_Entry]) -> None:
    by_ref = {entry.ref: entry for entry in entries if entry.ref}
    by_id = {entry.message_id.strip("<>"): entry for entry in reversed(entries)}
    for entry in entries:
        if entry.in_reply_to and (named := by_ref.get(entry.in_reply_to)):
            entry.parent, entry.answers = named, [named.message_id]
            continue
        known = (by_id.get(message_id.strip("<>")) for message_id in reversed(entry.answers))
        entry.parent = next(
            (one for one in known if one and topic(one.subject) == topic(entry.subject)), None
        )


def _join_inherited_threads(user: str, entries: list[_Entry], place: SeedPath) -> None:
    """For replies to mails of the seed that this one extends."""
    for entry in entries:
        if entry.parent or not (name := entry.in_reply_to):
            continue
        ref = place.refs.get(name)
        which = {"key": ref.object_id} if ref else {"fingerprint": fingerprint(name)}
        for original in Message.objects.filter(user=user, **which).head(1):
            entry.thread_id = original.thread_id
            entry.answers = [original.parsed_mail.header("Message-ID")]


def _assign_threads(entries: list[_Entry]) -> None:
    """A thread has the id of its oldest message, unless the seed gives it one."""
    named: dict[str, str] = {}
    for entry in sorted(entries, key=lambda entry: entry.date):
        if name := entry.thread:
            entry.thread_id = named.setdefault(
                name, name if re.fullmatch(ids.MESSAGE_ID, name) else entry.key
            )
    for entry in entries:
        replies = {entry.key: entry}
        while not entry.thread_id and entry.parent and entry.parent.key not in replies:
            entry = entry.parent
            replies[entry.key] = entry
        for reply in replies.values():
            reply.thread_id = reply.thread_id or entry.thread_id or entry.key


def _numbers(user: str, entries: list[_Entry]) -> list[str]:
    given = [entry.number for entry in entries]
    mailbox = access_mailbox(user)
    least = mailbox.next_number if current_world().extending else 1
    fresh = count(max(highest_number(filter(None, given)) + 1, least))
    numbers = [text or str(next(fresh)) for text in given]
    mailbox.next_number = next(fresh)
    mailbox.save()
    return numbers


def _parsed_ahead(
    owner: Party, entries: list[_Entry], known: dict[bytes, ParsedMail]
) -> Iterator[list[_Parsed]]:
    """In batches. A thread prepares the next one while Postgres stores the last."""
    rest, sizes = iter(entries), chain(FIRST_BATCHES, repeat(BATCH))
    batch = _next_batch(owner, rest, next(sizes), known)
    with ThreadPoolExecutor(1, "seed") as helper:
        while batch:
            ahead = helper.submit(_next_batch, owner, rest, next(sizes), known) if length_hint(rest) else None
            yield batch
            batch = ahead.result() if ahead else []


def _next_batch(
    owner: Party, entries: Iterator[_Entry], most: int, known: dict[bytes, ParsedMail]
) -> list[_Parsed]:
    """It uses neither the world nor the database."""
    batch: list[_Parsed] = []
    size = 0
    for entry in entries:
        seed = unpacked(entry.packed)
        try:
            raw = _raw(owner, entry, seed)
            parsed_mail = known.get(raw) or parse_mail(raw)
        except Refusal as refusal:
            batch.append((entry, seed, b"", refusal))
            continue
        batch.append((entry, seed, raw, parsed_mail))
        # Only a mail with a Message-ID of its own can have a copy in another mailbox.
        if seed.message_id and len(raw) <= KEPT_MAIL_BYTES and len(known) < KEPT_MAILS:
            known[raw] = parsed_mail
        size += len(raw)
        if len(batch) >= most or size > BATCH_BYTES:
            break
    return batch


def _raw(owner: Party, entry: _Entry, seed: SeedMessage) -> bytes:
    if seed.raw is not None:
        return seed.raw
    replying = dict.fromkeys(("In-Reply-To", "References"), entry.answers[-1]) if entry.answers else {}
    return seed.mail(owner, entry.send_at or entry.date, entry.message_id, replying).as_bytes()


def _message(
    account: Account, entry: _Entry, seed: SeedMessage, parsed_mail: ParsedMail, number: str, labels: Labels
) -> Message:
    usual = (
        []
        if entry.send_at
        else [DRAFT if seed.draft_id else SENT if parsed_mail.sender.lower() == account.key else INBOX]
    )
    label_ids = in_order(map(labels.id_of, usual if seed.labels is None else seed.labels))
    if entry.send_at and (not parsed_mail.recipients or {DRAFT, SENT, TRASH, SPAM} & set(label_ids)):
        raise Refusal(
            "A scheduled mail needs a recipient, and cannot be a draft, sent, in the trash or spam."
        )
    if seed.draft_id and DRAFT not in label_ids:
        raise Refusal("A mail with a `draft_id` needs the label DRAFT.")
    message = Message(
        key=entry.key,
        user=account.key,
        thread_id=entry.thread_id,
        content_id=parsed_mail.content_id,
        fingerprint=fingerprint(entry.message_id),
        label_ids=label_ids,
        date=entry.date,
        draft_id=(seed.draft_id or ids.new_draft_id()) if DRAFT in label_ids else None,
        send_at=entry.send_at,
        derived=seed.derived,
        inserted=seed.inserted,
        number=number,
        folder=seed.folder,
        tags=seed.tags,
        written_date=_as_written(entry.date, seed.date),
        written_send_at=_as_written(entry.send_at, seed.send_at or "") if entry.send_at else "",
    )
    entry.place.name(seed.ref, *message.identity, account.key)
    return message


def _as_written(moment: datetime, text: str) -> str:
    return (moment.replace(tzinfo=None) if _ZONELESS.fullmatch(text) else moment).isoformat()


def _store(batch: list[_Parsed], place: SeedPath) -> None:
    parsed = [(raw, one) for _, _, raw, one in batch if isinstance(one, ParsedMail)]
    new = [(raw, one) for raw, one in parsed if one.content_id is None]
    if new and not place.problems:
        with place.attempt():
            store_mails(new)


def _write(messages: list[Message], place: SeedPath) -> None:
    if place.problems:
        return
    with place.attempt():
        for message in Message.objects.bulk_create(messages):
            if message.send_at:
                set_timer(message, message.send_at)
