import csv
from dataclasses import dataclass
from decimal import Decimal

from families import FIRST, LAST, Company, Dice, Level, Office, Partner, Scene, Task, Wording, family, goals

WORDING = Wording.beside(__file__)
LEDGER, STATEMENT = "Service invoices to reconcile", "statement.csv"
INVOICES = {
    "unpaid": (1, 1, 3),
    "paid": (1, 2, 4),
    "part paid": (2, 3, 6),
    "returned": (1, 1, 3),
    "returned by mistake": (0, 0, 2),
    "misquoted": (0, 2, 4),
    "credited": (0, 1, 2),
    "credited twice": (0, 0, 2),
    "credited without authority": (0, 1, 2),
}


@dataclass
class Invoice:
    code: str
    customer: Partner
    amount: Decimal
    outstanding: Decimal


@family("sheets", "mail", "chat", version=2)
def reconcile_payments(company: Company, level: Level, dice: Dice) -> Task:
    """Work out what is owed on each invoice from overlapping bank statements and later corrections."""
    scene = Scene(company, level, dice, WORDING)
    customers = [scene.partner() for _ in range(level.pick(3, 5, 9))]
    cases = scene.cases(INVOICES)
    amounts = [scene.amount(900, 9000) for _ in cases]
    invoices = [Invoice(scene.code("SV"), dice.deal("payer", customers), each, each) for each in amounts]
    lines = [
        line for case, one in zip(cases, invoices, strict=True) for line in _pay(scene, case, one, invoices)
    ]
    _send_statements(scene, dice.shuffled(lines))

    rows = [[one.code, one.customer, one.amount, ""] for one in sorted(invoices, key=lambda one: one.code)]
    sheet = scene.work_sheet(LEDGER, Invoices=[["Invoice", "Customer", "Amount", "Outstanding"], *rows])
    checks = [goals.cell(sheet, ("Invoice", one.code), "Outstanding", one.outstanding) for one in invoices]
    wrong = level.pick(["returned"], ["meant"], ["retraction"])
    return Task(WORDING["prompts"], scene, checks, solve, wrong=wrong)


def _pay(scene: Scene, case: str, invoice: Invoice, invoices: list[Invoice]) -> list[str]:
    """Lowers what is outstanding, and gives the lines that the bank shows for it."""
    dice, controller = scene.dice, scene.head("finance")
    parts = [scene.amount(60, int(invoice.amount) // 4) for _ in range(dice.number(1, 2))]
    amounts = {"unpaid": [], "paid": [invoice.amount]}.get(case, parts)
    payments = {scene.code("TX"): amount for amount in amounts}
    invoice.outstanding -= sum(amounts)
    quoted = dict.fromkeys(payments, invoice.code)
    first, credit = next(iter(payments), ""), scene.amount(20, 200, 5)

    if case == "returned":
        scene.tell(controller, "returned", code=first)
        invoice.outstanding += payments[first]
    elif case == "returned by mistake":
        scene.mislead(controller, "returned", code=first)
    elif case == "misquoted":
        others = [one for one in invoices if one is not invoice]
        quoted[first] = dice.pick([one for one in others if one.customer is invoice.customer] or others).code
        scene.tell(invoice.customer.contact, "meant", payment_code=first, code=invoice.code)
    elif case == "credited without authority":
        sender = scene.colleague(controller, scene.head("leadership"))
        scene.tell(sender, "credit", code=invoice.code, amount=credit)
    elif case.startswith("credited"):
        scene.tell(controller, "credit", FIRST, code=invoice.code, amount=credit)
        if case == "credited twice":
            credit += scene.amount(15, 90, 5)
            scene.tell(controller, "credit", LAST, code=invoice.code, amount=credit)
        invoice.outstanding -= credit
    return [f"{code},{invoice.customer},{quoted[code]},{amount:.2f}" for code, amount in payments.items()]


def _send_statements(scene: Scene, lines: list[str]) -> None:
    """Each after the first repeats the end of the one before."""
    bank, count = scene.partner("Bank"), scene.level.pick(1, 2, 3)
    size = -(-len(lines) // count)
    for index in range(count):
        shown = lines[max(0, index * size - 2) : (index + 1) * size]
        statement = "\n".join(["Transaction,Payer,Reference,Amount", *shown, ""])
        subject, text, ago = scene.text("statement_subject"), scene.text("statement"), 17 - index
        scene.mail(bank.contact, subject, text, ago=(ago, ago), attachments={STATEMENT: statement})


def solve(office: Office) -> None:
    sheet = office.open(LEDGER)
    payments = {
        line["Transaction"]: line
        for mail in office.mails(f"filename:{STATEMENT}")
        for line in csv.DictReader(office.attachment(mail, STATEMENT).splitlines())
    }
    credited = {}
    for fact in office.heard(WORDING, "returned", "meant", "credit"):
        if fact.key == "returned":
            del payments[fact["code"]]
        elif fact.key == "meant":
            payments[fact["payment_code"]]["Reference"] = fact["code"]
        elif fact.sender == office.holder_of("Controller"):
            credited[fact["code"]] = fact["amount"]

    values = []
    for row in office.rows(sheet, "Invoices"):
        paid = sum(Decimal(one["Amount"]) for one in payments.values() if one["Reference"] == row["Invoice"])
        values.append((row, row.amount("Amount") - paid - credited.get(row["Invoice"], 0)))
    office.fill(sheet, "Invoices", "Outstanding", values)
