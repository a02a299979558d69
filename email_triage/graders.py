"""From the decisions about an inbox to its final score, however they were made."""

from collections.abc import Mapping
from dataclasses import dataclass

from email_triage.inboxes import Inbox, Mail
from email_triage.models import ActionType, Decisions, EmailCategory
from email_triage.replies import reply_quality

NEAR_PRIORITY = 0.5  # For a priority that is off by one.
UNDECIDED = Decisions()


@dataclass(frozen=True)
class Grade:
    score: float
    parts: dict[str, float]  # From 0 to 1, by kind of action.


def credit(kind: ActionType, decided: Decisions, mail: Mail, inbox: Inbox) -> float:
    """From 0 to 1, for one kind of decision about one mail. Step rewards come from this too."""
    key = mail.key
    match kind:
        case ActionType.CLASSIFY:
            return float(decided.category is key.category)
        case ActionType.PRIORITIZE if decided.priority is not None:
            return {0: 1.0, 1: NEAR_PRIORITY}.get(abs(decided.priority - key.priority), 0.0)
        case ActionType.ROUTE:
            return float(decided.department is key.department)
        case ActionType.FLAG:
            return float(decided.flagged and key.category is EmailCategory.URGENT)
        case ActionType.RESPOND if decided.response_text is not None:
            return reply_quality(decided.response_text, mail.message.body, key.asks, inbox.handbook)
    return 0.0


def credits(kind: ActionType, decisions: Mapping[str, Decisions], inbox: Inbox) -> dict[str, float]:
    """By mail. A flag or a reply counts where one is due and where one was made, so excess dilutes."""
    return {
        id: credit(kind, decided, mail, inbox)
        for id, mail in inbox.mails.items()
        if _counts(kind, decided := decisions.get(id, UNDECIDED), mail)
    }


def grade(inbox: Inbox, decisions: Mapping[str, Decisions]) -> Grade:
    earned = {kind: credits(kind, decisions, inbox) for kind in inbox.task.weights}
    parts = {kind: sum(by_mail.values()) / len(by_mail) for kind, by_mail in earned.items()}
    score = sum(weight * parts[kind] for kind, weight in inbox.task.weights.items())
    return Grade(round(score, 6), {kind.value: round(part, 6) for kind, part in parts.items()})


def _counts(kind: ActionType, decided: Decisions, mail: Mail) -> bool:
    if kind is ActionType.FLAG:
        return decided.flagged or mail.key.category is EmailCategory.URGENT
    if kind is ActionType.RESPOND:
        return decided.response_text is not None or bool(mail.key.asks)
    return True
