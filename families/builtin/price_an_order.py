import csv
from decimal import Decimal

from families import FIRST, LAST, Company, Dice, Level, Office, Person, Scene, Task, Wording, family, goals

WORDING = Wording.beside(__file__)
PRICES, POLICY = "Spare parts price list", "Pricing of spare parts"
LINES = {
    "plain": (2, 3, 8),
    "recounted": (1, 2, 3),
    "recounted twice": (0, 1, 3),
    "dropped": (0, 1, 2),
    "dropped and restored": (0, 0, 2),
    "dropped by mistake": (0, 0, 1),
    "special": (0, 1, 3),
    "special twice": (0, 0, 2),
    "special without authority": (0, 1, 2),
    "special by mistake": (0, 0, 2),
}


@family("mail", "sheets", "docs", "chat", version=2)
def price_an_order(company: Company, level: Level, dice: Dice) -> Task:
    """Tell a customer the total of an order that has changed since it was placed."""
    scene = Scene(company, level, dice, WORDING)
    customer = scene.partner()
    buyer = customer.contact
    prices = {scene.code("SP"): scene.amount(12, 480) for _ in range(level.pick(12, 40, 90))}
    parts = [[code, scene.text("part"), price] for code, price in sorted(prices.items())]
    scene.work_sheet(PRICES, Prices=[["Part", "Description", "Unit price"], *parts])

    threshold, percent = dice.number(20, 30, 5), dice.pick([5, 10, 15])
    terms = [(threshold, percent), (threshold + 10, percent + 5), (threshold - 10, percent + 2)]
    scene.policy(scene.head("sales"), POLICY, *(_policy(scene, *each) for each in terms))

    ordered, total, units = {}, Decimal(0), 0
    for case, code in zip(scene.cases(LINES), dice.shuffled(prices), strict=False):
        ordered[code] = dice.number(2, 45)
        count = _final_count(scene, case, buyer, code, ordered[code])
        usual = prices[code] * (100 - (percent if count >= threshold else 0)) / 100
        total += count * (_special_price(scene, case, code, prices[code]) or usual)
        units += count
    order = "Part,Quantity\n" + "".join(f"{code},{count}\n" for code, count in ordered.items())
    scene.mail(buyer, scene.text("order_subject"), scene.text("order"), attachments={"order.csv": order})

    return Task(
        prompts=WORDING["prompts"],
        given={"customer": customer},
        planted=scene,
        checks=[
            goals.mail("Gave the total", buyer, money=f"${total:.2f}") | {"weight": 3},
            goals.mail("Gave the number of units", buyer, figure=f"{units} units"),
        ],
        reference=solve,
        wrong=level.pick(["recount"], ["special"], ["retraction"]),
        right_mutants=goals.ANY_THREAD,
    )


def _policy(scene: Scene, count: int, percent: int) -> str:
    return scene.text("policy", discount=scene.text("discount", count=count, percent=percent))


def _final_count(scene: Scene, case: str, buyer: Person, code: str, ordered: int) -> int:
    earlier, count = scene.dice.sample([n for n in range(2, 46) if n != ordered], 2)
    if case == "recounted twice":
        scene.tell(buyer, "recount", FIRST, code=code, count=earlier)
    if case in ("dropped", "dropped and restored"):
        scene.tell(buyer, "drop", FIRST, code=code)
    if case == "dropped by mistake":
        scene.mislead(buyer, "drop", code=code)
    if case in ("recounted", "recounted twice", "dropped and restored"):
        scene.tell(buyer, "recount", LAST, code=code, count=count)
        return count
    return 0 if case == "dropped" else ordered


def _special_price(scene: Scene, case: str, code: str, listed: Decimal) -> Decimal | None:
    head, price = scene.head("sales"), Decimal(int(listed * scene.dice.number(55, 72) / 100))
    if case == "special twice":
        scene.tell(head, "special", FIRST, code=code, price=price + 2)
    if case == "special without authority":
        scene.tell(scene.colleague(head, scene.head("leadership")), "special", code=code, price=price)
    if case == "special by mistake":
        scene.mislead(head, "special", code=code, price=price)
    if case in ("special", "special twice"):
        scene.tell(head, "special", LAST, code=code, price=price)
        return price
    return None


def solve(office: Office, customer: str) -> None:
    [order] = office.mails(f'"{customer}" filename:order.csv')
    lines = csv.DictReader(office.attachment(order, "order.csv").splitlines())
    counts = {line["Part"]: int(line["Quantity"]) for line in lines}
    prices = {row["Part"]: row.amount("Unit price") for row in office.rows(office.open(PRICES), "Prices")}
    [discount] = office.read(WORDING, "discount", office.policy(POLICY))
    special = {}
    for fact in office.heard(WORDING, "recount", "drop", "special"):
        if fact.key != "special":
            counts[fact["code"]] = fact.values.get("count", 0)
        elif fact.sender == office.holder_of("Head of Sales"):
            special[fact["code"]] = fact["price"]

    total = Decimal(0)
    for code, count in counts.items():
        percent = discount["percent"] if count >= discount["count"] else 0
        total += count * special.get(code, prices[code] * (100 - percent) / 100)
    office.reply(order, f"Your order comes to ${total:,.2f}, for {sum(counts.values())} units.")
