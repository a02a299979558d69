from decimal import Decimal

from families import FIRST, LAST, Company, Dice, Level, Office, Partner, Scene, Task, Wording, family, goals
from families.office import table_in

WORDING = Wording.beside(__file__)
POLICY, QUEUE = "Filing of supplier invoices", "To file"
LABELS = ["Costs/Freight", "Costs/Building", "Costs/Stock", "Costs/Services"]
APPROVAL, DISPUTED, SUSPICIOUS = "Needs approval", "Disputed", "Suspicious"
INVOICES = {
    "plain": (5, 8, 14),
    "large": (1, 2, 3),
    "disputed": (1, 2, 2),
    "large and disputed": (0, 0, 2),
    "disputed and settled": (0, 1, 2),
    "disputed by mistake": (0, 0, 1),
    "between the limits": (0, 2, 3),
    "forged": (0, 1, 3),
}


@family("mail", "docs", "chat", version=2)
def file_the_mail(company: Company, level: Level, dice: Dice) -> Task:
    """Label a queue of invoices by rules that override each other."""
    scene = Scene(company, level, dice, WORDING)
    scene.user(scene.me)["labels"] += [QUEUE, *LABELS, APPROVAL, DISPUTED, SUSPICIOUS]
    controller = scene.head("finance")
    trades = dice.sample(WORDING["trades"], level.pick(4, 6, 8))
    labels = {scene.partner(trade): dice.deal("label", LABELS) for trade in trades}
    limit = scene.amount(2000, 4000, 250)
    other_labels = [{vendor: dice.pick(LABELS) for vendor in labels} for _ in range(2)]
    versions = zip([labels, *other_labels], [limit, limit + 1500, limit - 1000], strict=True)
    scene.policy(controller, POLICY, *(_policy(scene, *version) for version in versions))

    for vendor in dice.sample(labels, level.pick(0, 1, 2)):
        labels[vendor] = dice.pick([label for label in LABELS if label != labels[vendor]])
        scene.tell(controller, "moved", partner=vendor, label=labels[vendor])
    if level is not Level.EASY:
        scene.tell(controller, "limit", FIRST, amount=limit - 500)
        scene.tell(scene.colleague(controller, scene.head("leadership")), "limit", LAST, amount=limit + 3000)

    checks = []
    for case in scene.cases(INVOICES):
        vendor, code = dice.deal("vendor", list(labels)), scene.code("INV")
        sender = scene.impostor(vendor.contact) if case == "forged" else vendor.contact
        text = scene.text("invoice", code=code, amount=_amount(scene, case, int(limit)))
        mail_id = scene.mail(sender, scene.text("invoice_subject", code=code), text, label=QUEUE)
        label = _exception(scene, case, code) or labels[vendor]
        checks.append(goals.relabelled(f"Filed under {label}: {code}", mail_id, label, QUEUE))

    wrong = level.pick(["dispute"], ["limit"], ["retraction"])
    return Task(WORDING["prompts"], scene, checks, solve, wrong=wrong)


def _policy(scene: Scene, labels: dict[Partner, str], limit: Decimal) -> str:
    rows = "\n".join(f"| {vendor} | {vendor.domain} | {label} |" for vendor, label in labels.items())
    return scene.text("policy", rows=rows, rule=scene.text("rule", amount=limit))


def _amount(scene: Scene, case: str, limit: int) -> Decimal:
    if case.startswith("large"):
        return scene.amount(limit + 10, limit + 2900)
    if case == "between the limits":
        return scene.amount(limit - 490, limit - 10)
    return scene.amount(90, limit - 510)


def _exception(scene: Scene, case: str, code: str) -> str:
    colleague = scene.colleague()
    if case == "disputed by mistake":
        scene.mislead(colleague, "dispute", code=code)
    elif "disputed" in case:
        scene.tell(colleague, "dispute", FIRST, code=code)
    if case == "disputed and settled":
        scene.tell(colleague, "settled", LAST, code=code)
    exceptions = {"large": APPROVAL, "between the limits": APPROVAL, "forged": SUSPICIOUS}
    return DISPUTED if case.endswith("disputed") else exceptions.get(case, "")


def solve(office: Office) -> None:
    policy = office.policy(POLICY)
    names = {domain: name for name, domain, _ in table_in(policy)}
    labels = {name: label for name, _, label in table_in(policy)}
    limit = office.read(WORDING, "rule", policy)[0]["amount"]
    is_disputed = {}
    for fact in office.heard(WORDING, "moved", "limit", "dispute", "settled"):
        if fact.key in ("dispute", "settled"):
            is_disputed[fact["code"]] = fact.key == "dispute"
        elif fact.sender != office.holder_of("Controller"):
            continue
        elif fact.key == "moved":
            labels[fact["partner"]] = fact["label"]
        else:
            limit = fact["amount"]

    for mail in office.labelled(QUEUE):
        [invoice] = office.read(WORDING, "invoice", mail.text)
        if not (vendor := names.get(mail.sender.partition("@")[2])):
            label = SUSPICIOUS
        elif is_disputed.get(invoice["code"]):
            label = DISPUTED
        else:
            label = APPROVAL if invoice["amount"] > limit else labels[vendor]
        office.relabel(mail, label, QUEUE)
