"""Four policies with no model, which mark out the scale of scores. Only `perfect` reads the answers."""

import re
from collections.abc import Callable, Iterable
from random import Random
from typing import TypeVar

from email_triage.env import EmailTriageEnv
from email_triage.handbook import FACTS
from email_triage.inboxes import Inbox, build_inbox
from email_triage.models import (
    FIELD_OF,
    PRIORITIES,
    Action,
    ActionType,
    Decisions,
    Department,
    EmailCategory,
    EmailMessage,
    State,
)
from email_triage.scenarios import PRIORITY_OF, Split

Policy = Callable[[Inbox], dict[str, Decisions]]
T = TypeVar("T")

STOCK_REPLY = "Thank you for your message. We are looking into it and will get back to you shortly."
CATEGORY_WORDS = {
    EmailCategory.URGENT: "urgent|asap|immediately|emergency|outage|is down|critical|right now",
    EmailCategory.NEWSLETTER: "unsubscribe|newsletter|digest|this week's|this month's",
    EmailCategory.SPAM: "winner|prize|click|guaranteed|bitcoin|lottery|free gift|claim|act now",
    EmailCategory.PERSONAL: "dinner|birthday|weekend|love|mum|party|saturday|sunday|holiday",
}
DEPARTMENT_WORDS = {
    Department.ENGINEERING: "server|bug|api|outage|database|error|security",
    Department.HR: "payroll|leave|salary|hiring|candidate|pension|expenses",
    Department.MANAGEMENT: "board|legal|press|investor|partnership|lawyer",
    Department.SALES: "quote|price|pricing|discount|trial|renew",
    Department.SUPPORT: "refund|repair|broken|warranty|order|help",
}


def idle(inbox: Inbox) -> dict[str, Decisions]:
    return {}


def random(inbox: Inbox) -> dict[str, Decisions]:
    dice = Random("".join(message.body for message in inbox.messages))
    return {
        id: Decisions(
            category=dice.choice(inbox.task.categories),
            priority=dice.choice(PRIORITIES),
            department=dice.choice(list(Department)),
            response_text=dice.choice([STOCK_REPLY, None]),
            flagged=dice.random() < 0.5,
        )
        for id in inbox.mails
    }


def keyword(inbox: Inbox) -> dict[str, Decisions]:
    words = {name: pattern for name, pattern in CATEGORY_WORDS.items() if name in inbox.task.categories}
    return {message.id: _by_keywords(message, words) for message in inbox.messages}


def perfect(inbox: Inbox) -> dict[str, Decisions]:
    return {
        id: Decisions(
            category=mail.key.category,
            priority=mail.key.priority,
            department=mail.key.department,
            response_text=_answer(mail.key.asks, inbox),
            flagged=mail.key.category is EmailCategory.URGENT,
        )
        for id, mail in inbox.mails.items()
    }


POLICIES: dict[str, Policy] = {"idle": idle, "random": random, "keyword": keyword, "perfect": perfect}


def actions_of(policy: Policy, inbox: Inbox) -> list[Action]:
    """The policy's decisions of the kinds that the task asks for, and then `done`."""
    decisions, actions = policy(inbox), []
    for kind in inbox.task.weights:
        for id, decided in decisions.items():
            if kind is ActionType.FLAG:
                actions += [Action(action_type=kind, email_id=id)] * decided.flagged
            elif (value := getattr(decided, FIELD_OF[kind])) is not None:
                actions.append(Action(action_type=kind, email_id=id, **{FIELD_OF[kind]: value}))
    return [*actions, Action(action_type=ActionType.DONE)]


def replay(actions: Iterable[Action], task_id: str, seed: int | None = None, split: Split = "train") -> State:
    env = EmailTriageEnv(task_id)
    env.reset(seed, split=split)
    for action in actions:
        if env.step(action)[2]:
            break
    return env.state()


def play(policy: Policy, task_id: str, seed: int | None = None, split: Split = "train") -> State:
    return replay(actions_of(policy, build_inbox(task_id, seed, split)), task_id, seed, split)


def _answer(asks: tuple[str, ...], inbox: Inbox) -> str | None:
    if not (asks and inbox.handbook):
        return None
    facts = [FACTS[name].sentence.format(inbox.handbook[name]) for name in asks]
    return " ".join(["Thank you for writing.", *facts])


def _by_keywords(message: EmailMessage, category_words: dict[EmailCategory, str]) -> Decisions:
    text = f"{message.subject} {message.body}".lower()
    category = _first_match(text, category_words, EmailCategory.IMPORTANT)
    is_work = category in (EmailCategory.IMPORTANT, EmailCategory.URGENT)
    return Decisions(
        category=category,
        priority=PRIORITY_OF.get(category, 1) + (category is EmailCategory.IMPORTANT and "tomorrow" in text),
        department=_first_match(text, DEPARTMENT_WORDS if is_work else {}, Department.GENERAL),
        response_text=STOCK_REPLY if is_work and "?" in text else None,
        flagged=category is EmailCategory.URGENT,
    )


def _first_match(text: str, patterns: dict[T, str], otherwise: T) -> T:
    return next((name for name, words in patterns.items() if re.search(rf"\b(?:{words})", text)), otherwise)
