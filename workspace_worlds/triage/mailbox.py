"""How triage decisions are written in a mailbox, and read from it."""

import base64
import re
from collections.abc import Mapping
from email.message import EmailMessage
from typing import Any

from email_triage.inboxes import Inbox
from email_triage.models import FIELD_OF, PRIORITIES, ActionType, Decisions, Department, EmailCategory
from email_triage.tasks import Task

# The mail tools have no stars, but can mark a mail important.
FLAGS = {"STARRED", "IMPORTANT"}
CHOICES = {"category": EmailCategory, "priority": PRIORITIES, "department": Department}
MEANINGS = {f"{field}/{value}": (field, value) for field, values in CHOICES.items() for value in values}


def labels_for(task: Task) -> list[str]:
    asked = {FIELD_OF[kind] for kind in task.weights}
    return [
        name
        for name, (field, value) in MEANINGS.items()
        if field in asked and (field != "category" or value in task.categories)
    ]


def read_decisions(labels: list[str], reply: str | None) -> Decisions:
    """A label may join several, as a mail has only one folder. Two answers of one kind are no answer."""
    named = set(re.findall(r"\w+/\w+", " ".join(labels).lower())) & MEANINGS.keys()
    answers = {field: [MEANINGS[n][1] for n in named if MEANINGS[n][0] == field] for field in CHOICES}
    single = {field: values[0] for field, values in answers.items() if len(values) == 1}
    return Decisions.model_validate(single | {"flagged": bool(FLAGS & set(labels)), "response_text": reply})


def carry_out(gmail: Any, inbox: Inbox, decisions: Mapping[str, Decisions]) -> None:
    """Makes the decisions that the task asks for, through Google's Gmail client."""
    messages, asked = gmail.users().messages(), inbox.task.weights
    known = gmail.users().labels().list(userId="me").execute()["labels"]
    label_ids = {label["name"]: label["id"] for label in known}
    newest_first = messages.list(userId="me", labelIds=["INBOX"]).execute()["messages"]
    for mail, found in zip(inbox.messages, reversed(newest_first), strict=True):
        decided = decisions.get(mail.id, Decisions())
        names = [f"{field}/{getattr(decided, field)}" for field in CHOICES]
        labels = [label_ids[name] for name in names if name in label_ids]
        if labels := labels + ["STARRED"] * (decided.flagged and ActionType.FLAG in asked):
            messages.modify(userId="me", id=found["id"], body={"addLabelIds": labels}).execute()
        if decided.response_text is not None and ActionType.RESPOND in asked:
            original = messages.get(userId="me", id=found["id"], format="metadata").execute()
            messages.send(userId="me", body=_reply(original, decided.response_text)).execute()


def _reply(original: dict[str, Any], text: str) -> dict[str, str]:
    headers = {header["name"].lower(): header["value"] for header in original["payload"]["headers"]}
    reply = EmailMessage()
    reply["To"], reply["Subject"] = headers["from"], f"Re: {headers['subject']}"
    reply["In-Reply-To"] = reply["References"] = headers["message-id"]
    reply.set_content(text)
    return {"raw": base64.urlsafe_b64encode(bytes(reply)).decode(), "threadId": original["threadId"]}
