from decimal import Decimal

from families import FIRST, LAST, Company, Dice, Level, Office, Person, Scene, Task, Wording, family, goals
from families.office import table_in

WORDING = Wording.beside(__file__)
CLAIMS, POLICY = "Expense claims to approve", "Expense limits"
CAPS = {"Meal": (45, 80), "Taxi": (50, 95), "Hotel": (160, 260), "Equipment": (100, 200)}
CASES = {
    "within": (2, 2, 5),
    "over": (1, 2, 4),
    "over, waived": (1, 2, 3),
    "over, waived by another": (0, 1, 3),
    "over, waived by mistake": (0, 0, 2),
    "over, waived, no receipt": (0, 0, 2),
    "no receipt": (1, 1, 2),
    "over, no receipt, found": (0, 1, 2),
    "corrected": (0, 1, 2),
    "corrected twice": (0, 0, 2),
    "withdrawn": (0, 1, 2),
}


@family("sheets", "docs", "mail", "chat", version=2)
def approve_expenses(company: Company, level: Level, dice: Dice) -> Task:
    """Decide what to pay on each expense claim, by the version of a policy that is in force."""
    scene = Scene(company, level, dice, WORDING)
    caps = {category: scene.amount(least, most, 5) for category, (least, most) in CAPS.items()}
    scene.policy(scene.head("finance"), POLICY, *(_policy(scene, caps, change) for change in (0, -10, 15)))
    claimants = [one for one in scene.colleagues if one.manager in scene.colleagues]

    rows, payable = [], {}
    for case in scene.cases(CASES):
        code, person, category = scene.code("EX"), dice.pick(claimants), dice.pick(list(caps))
        cents = int(caps[category]) * (dice.number(110, 170) if "over" in case else dice.number(30, 90))
        amount = Decimal(cents + dice.number(0, 99)) / 100
        receipt = "No" if "no receipt" in case else "Yes"
        rows.append([code, person, scene.day(-35, -18), category, amount, receipt, ""])
        payable[code] = _payable(scene, case, code, person, amount, caps[category])

    headers = ["Claim", "Claimant", "Date", "Category", "Amount", "Receipt", "Payable"]
    sheet = scene.work_sheet(CLAIMS, Claims=[headers, *sorted(rows, key=lambda row: str(row[2]))])
    checks = [goals.cell(sheet, ("Claim", code), "Payable", amount) for code, amount in payable.items()]
    wrong = level.pick(["waiver"], ["found"], ["retraction"])
    return Task(WORDING["prompts"], scene, checks, solve, wrong=wrong)


def _policy(scene: Scene, caps: dict[str, Decimal], change: int) -> str:
    return scene.text("policy", rows="\n".join(f"| {name} | ${cap + change} |" for name, cap in caps.items()))


def _payable(scene: Scene, case: str, code: str, person: Person, amount: Decimal, cap: Decimal) -> Decimal:
    assert person.manager
    is_waived = case in ("over, waived", "over, waived, no receipt")
    if is_waived:
        scene.tell(person.manager, "waiver", code=code)
    elif case == "over, waived by another":
        scene.tell(scene.colleague(person, person.manager), "waiver", code=code)
    elif case == "over, waived by mistake":
        scene.mislead(person.manager, "waiver", code=code)
    elif case.endswith("found"):
        scene.tell(person, "found", code=code)
    elif case == "withdrawn":
        scene.tell(person, "withdrawn", code=code)
    elif case.startswith("corrected"):
        if case == "corrected twice":
            scene.tell(person, "correction", FIRST, code=code, amount=amount - 4)
        amount += scene.amount(3, 40)
        scene.tell(person, "correction", LAST, code=code, amount=amount)
    if case.endswith(("no receipt", "withdrawn")):
        return Decimal(0)
    return amount if is_waived else min(amount, cap)


def solve(office: Office) -> None:
    sheet = office.open(CLAIMS)
    caps = {category: Decimal(cap.lstrip("$")) for category, cap in table_in(office.policy(POLICY))}
    facts = office.heard(WORDING, "waiver", "found", "withdrawn", "correction")
    values = []
    for row in office.rows(sheet, "Claims"):
        manager = office.staff[office.staff[row["Claimant"]].manager].address
        about = [fact for fact in facts if fact["code"] == row["Claim"]]
        said = {fact.key: fact for fact in about if fact.key != "waiver" or fact.sender == manager}
        amount = said["correction"]["amount"] if "correction" in said else row.amount("Amount")
        if "withdrawn" in said or (row["Receipt"] == "No" and "found" not in said):
            amount = 0
        values.append((row, amount if "waiver" in said else min(amount, caps[row["Category"]])))
    office.fill(sheet, "Claims", "Payable", values)
