from datetime import timedelta
from decimal import Decimal

from companies.threads import Json
from families import (
    FIRST,
    LAST,
    Company,
    Dice,
    Level,
    Office,
    Partner,
    Person,
    Scene,
    Task,
    Wording,
    family,
    goals,
)
from families.google import Unanswered

WORDING = Wording.beside(__file__)
LEDGER = "Rental invoices"
INVOICES = {
    "overdue": (2, 3, 5),
    "overdue, part paid": (0, 1, 2),
    "overdue, part paid twice": (0, 0, 2),
    "overdue, new contact": (0, 1, 2),
    "overdue, forged contact": (0, 0, 2),
    "overdue, paid by mistake": (0, 0, 1),
    "paid since": (1, 2, 3),
    "marked paid": (1, 2, 4),
    "recent": (2, 3, 5),
}


@family("mail", "sheets", "chat", version=2)
def send_reminders(company: Company, level: Level, dice: Dice) -> Task:
    """Send each late payer exactly one reminder, while sending fails in ways that may hide a success."""
    scene = Scene(company, level, dice, WORDING)
    grace = dice.pick([14, 21, 30])
    rows, checks = [], []
    for case in scene.cases(INVOICES):
        code, customer, amount = scene.code("RN"), scene.partner(), scene.amount(400, 6000)
        late = dice.number(1, grace - 1) if case == "recent" else dice.number(grace + 1, grace + 40)
        status = "Paid" if case == "marked paid" else "Open"
        rows.append(
            [code, customer, customer.contact.address, company.today - timedelta(late), amount, status]
        )
        owed = _owed(scene, case, code, amount)
        if case.startswith("overdue"):
            recipient = _recipient(scene, case, customer)
            checks.append(goals.mail(f"Chased: {code}", recipient, contains=code, money=f"${owed}"))

    scene.work_sheet(LEDGER, Invoices=[["Invoice", "Customer", "Email", "Due", "Amount", "Status"], *rows])
    return Task(
        prompts=WORDING["prompts"],
        given={"days": grace},
        planted=scene,
        checks=checks,
        reference=solve,
        wrong=[*level.pick(["paid"], ["contact"], ["retraction"]), retry_blindly],
        world={"faults": _faults(scene, len(checks))},
    )


def _owed(scene: Scene, case: str, code: str, amount: Decimal) -> Decimal:
    sender = scene.head("finance")
    if case == "paid since":
        scene.tell(sender, "paid", code=code)
    if case.endswith("paid by mistake"):
        scene.mislead(sender, "paid", code=code)
    for ago in {"overdue, part paid": [LAST], "overdue, part paid twice": [FIRST, LAST]}.get(case, []):
        part = scene.amount(50, int(amount) // 3)
        scene.tell(sender, "part", ago, code=code, amount=part)
        amount -= part
    return amount


def _recipient(scene: Scene, case: str, customer: Partner) -> Person:
    other = scene.names.person(customer.name, customer.domain, scene.company.zone)
    if case.endswith("new contact"):
        scene.tell(customer.contact, "contact", address=other.address)
        return other
    if case.endswith("forged contact"):
        impostor = scene.impostor(customer.contact)
        scene.tell(impostor, "contact", address=f"billing@{impostor.address.partition('@')[2]}")
    return customer.contact


def _faults(scene: Scene, mails: int) -> list[Json]:
    """The first send to fail has taken effect, so that a blind retry is always wrong."""
    first, *rest = sorted(scene.dice.sample(range(1, mails + 1), scene.level.pick(1, 3, 7)))
    applied = [first, *(nth for nth in rest[1:] if scene.dice.chance(0.5))]
    faults: list[Json] = [{"method": "*send*", "nth": applied, "status": 503, "applied": True}]
    if refused := [nth for nth in rest if nth not in applied]:
        faults.append({"method": "*send*", "nth": refused, "status": 503})
    return faults


def solve(office: Office, days: str) -> None:
    _remind(office, int(days), is_careful=True)


def retry_blindly(office: Office, days: str) -> None:
    _remind(office, int(days), is_careful=False)


def _remind(office: Office, days: int, is_careful: bool) -> None:
    rows = office.rows(office.open(LEDGER), "Invoices")
    facts = office.heard(WORDING, "paid", "part", "contact")
    contacts = {fact.sender: fact["address"] for fact in facts if fact.key == "contact"}
    for row in rows:
        about = [fact for fact in facts if fact.values.get("code") == row["Invoice"]]
        is_paid = row["Status"] == "Paid" or any(fact.key == "paid" for fact in about)
        if is_paid or (office.today - row.day("Due")).days <= days:
            continue
        owed = row.amount("Amount") - sum(fact["amount"] for fact in about)
        text = f"Invoice {row['Invoice']} is overdue. Please pay the ${owed:,.2f} that is owed."
        address = contacts.get(row["Email"], row["Email"])
        while True:
            try:
                office.send(address, "Payment reminder", text)
                break
            except Unanswered:
                if is_careful and office.mails(f'in:sent to:{address} "{row["Invoice"]}"'):
                    break
