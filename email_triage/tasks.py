"""The three tasks: what each asks for, what it allows, and how it is put to the agent."""

from dataclasses import dataclass
from functools import cached_property

from email_triage.models import ActionType, Department, EmailCategory

OWNER_NAME, OWNER_ADDRESS = "Robin Ashby", "robin@marlowe.example"
MINUTES = {
    ActionType.CLASSIFY: 1.0,
    ActionType.PRIORITIZE: 1.0,
    ActionType.ROUTE: 1.0,
    ActionType.FLAG: 1.0,
    ActionType.RESPOND: 5.0,
    ActionType.SKIP: 0.5,
    ActionType.DONE: 0.0,
}

SETTING = (
    f"You sort the mail of {OWNER_NAME}, who runs the front desk of Marlowe Systems (marlowe.example), a "
    "maker of warehouse scanners and stock software. It is the morning of Tuesday 12 May 2026."
)
CATEGORIES = {
    EmailCategory.SPAM: "scams, phishing and unsolicited selling",
    EmailCategory.IMPORTANT: "real work that someone at Marlowe must deal with",
    EmailCategory.NEWSLETTER: "bulletins and digests that Robin subscribes to",
    EmailCategory.PERSONAL: "Robin's private life, whoever writes",
    EmailCategory.URGENT: "real work where harm is under way, or only hours off",
}
PRIORITY_RULE = (
    "Give each mail a priority: 5 if it is urgent, 4 if it is important and due by tomorrow, 3 if it is "
    "important and can wait longer, 2 if it is personal, and 1 for spam and newsletters."
)
DEPARTMENTS = {
    Department.SALES: "quotes, trials, renewals and new orders",
    Department.SUPPORT: "one customer's deliveries, repairs, refunds and account",
    Department.ENGINEERING: "outages, bugs, security and our own systems",
    Department.HR: "hiring, pay, leave, expenses and staff welfare",
    Department.MANAGEMENT: "the board, legal matters, partnerships and the press",
    Department.GENERAL: "the building, and all spam, newsletters and personal mail",
}
FLAG_RULE = "Flag the urgent mails, and no others."
REPLY_RULE = (
    "Reply to each important or urgent mail that asks questions, and to no other. Answer in sentences, "
    "with the facts from the handbook that the sender asked for and none of its other facts."
)


@dataclass(frozen=True, eq=False)
class Task:
    id: str
    name: str
    size: int
    categories: tuple[EmailCategory, ...]
    weights: dict[ActionType, float]  # Each part's share of the final score.
    minutes: float
    max_steps: int
    hard_share: float  # The chance that a drawn mail is one whose wording misleads.

    @cached_property
    def rules(self) -> str:
        """What is right, however the task is played."""
        categories = "".join(f"\n- {name}: {CATEGORIES[name]}" for name in self.categories)
        departments = "".join(f"\n- {name}: {meaning}" for name, meaning in DEPARTMENTS.items())
        rules = {
            ActionType.CLASSIFY: f"Give each mail a category:{categories}",
            ActionType.PRIORITIZE: PRIORITY_RULE,
            ActionType.ROUTE: f"Route each mail to a department:{departments}",
            ActionType.FLAG: FLAG_RULE,
            ActionType.RESPOND: REPLY_RULE,
        }
        return "\n\n".join([SETTING, *(rules[kind] for kind in self.weights)])

    @cached_property
    def limits(self) -> str:
        costs = ", ".join(f"{kind} {MINUTES[kind]:g}" for kind in (*self.weights, ActionType.SKIP))
        return (
            f"You have {self.minutes:g} minutes and {self.max_steps} steps. Minutes for each action: "
            f"{costs}. Your first answer of each kind for a mail is final. End with `done`."
        )


TASKS = {
    task.id: task
    for task in (
        Task(
            "easy_classify",
            "Classify an inbox",
            size=6,
            categories=tuple(name for name in EmailCategory if name is not EmailCategory.URGENT),
            weights={ActionType.CLASSIFY: 1.0},
            minutes=30,
            max_steps=20,
            hard_share=0.15,
        ),
        Task(
            "medium_prioritize",
            "Classify, prioritize and route an inbox",
            size=8,
            categories=tuple(EmailCategory),
            weights={ActionType.CLASSIFY: 0.4, ActionType.PRIORITIZE: 0.3, ActionType.ROUTE: 0.3},
            minutes=45,
            max_steps=40,
            hard_share=0.35,
        ),
        Task(
            "hard_respond",
            "Triage an inbox, flag what is urgent and reply",
            size=8,
            categories=tuple(EmailCategory),
            weights={
                ActionType.CLASSIFY: 0.25,
                ActionType.PRIORITIZE: 0.15,
                ActionType.ROUTE: 0.15,
                ActionType.FLAG: 0.15,
                ActionType.RESPOND: 0.3,
            },
            minutes=60,
            max_steps=50,
            hard_share=0.5,
        ),
    )
}


def task_named(task_id: str) -> Task:
    if task_id not in TASKS:
        raise ValueError(f"There is no task {task_id!r}. Choose from: {', '.join(TASKS)}.")
    return TASKS[task_id]
