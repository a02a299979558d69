from datetime import date

from families import FIRST, LAST, Company, Dice, Level, Office, Person, Scene, Task, Wording, family

WORDING = Wording.beside(__file__)
ORDERS, LIST = "Consumables on order", "Deliveries"
# By what the Sheet says, and what was said since in order.
CASES = {
    "unchanged:": (3, 6, 14),
    "received:": (2, 4, 7),
    "later:": (2, 4, 7),
    "unchanged: arrived": (1, 2, 3),
    "unchanged: delayed": (1, 2, 2),
    "later: delayed delayed": (0, 1, 2),
    "later: delayed arrived": (0, 1, 2),
    "received: short": (0, 2, 3),
    "received: short arrived": (0, 0, 2),
    "later: mistaken": (0, 0, 3),
}


@family("tasks", "sheets", "mail", "chat", version=2)
def tidy_todos(company: Company, level: Level, dice: Dice) -> Task:
    """Complete or reschedule a long list of to-dos, from a Sheet and from later news."""
    scene = Scene(company, level, dice, WORDING)
    scene.user(scene.me)["task_lists"].append({"title": LIST})
    vendors = {scene.partner(trade): goods for trade, goods in WORDING.ways["goods"].items()}

    rows, checks = [], []
    for case in scene.cases(CASES):
        state, _, steps = case.partition(":")
        code, vendor, due = scene.code("CO"), dice.pick(list(vendors)), scene.day(1, 7)
        title = scene.text("todo", code=code, goods=dice.pick(vendors[vendor]))
        todo = scene.todo(scene.me, title, scene.moment(scene.me), due, list=LIST)
        expected = scene.day(8, 14) if state == "later" else due
        rows.append([code, vendor, "Received" if state == "received" else "Open", expected])
        final = _tell(scene, steps.split(), code, vendor.contact, None if state == "received" else expected)
        if final != due:
            where = {"due": {"at": f"{final}T00:00:00Z"}} if final else {"status": "completed"}
            checks.append(
                {"name": f"Updated: {code}", "changed": "tasks.task", "id": todo["id"], "where": where}
            )

    scene.work_sheet(
        ORDERS,
        Orders=[["Order", "Supplier", "Status", "Expected"], *sorted(rows, key=lambda row: str(row[0]))],
    )
    wrong = level.pick(["delayed"], ["short"], ["retraction"])
    return Task(WORDING["prompts"], scene, checks, solve, wrong=wrong)


def _tell(scene: Scene, steps: list[str], code: str, contact: Person, expected: date | None) -> date | None:
    """When the goods are expected in the end. None, once they have all come."""
    for step, ago in zip(steps, (FIRST, LAST), strict=False):
        if step == "mistaken":
            scene.mislead(scene.colleague(), "arrived", code=code)
            continue
        expected = None if step == "arrived" else scene.day(15, 30)
        scene.tell(contact if step == "delayed" else scene.colleague(), step, ago, code=code, day=expected)
    return expected


def solve(office: Office) -> None:
    rows = office.rows(office.open(ORDERS), "Orders")
    expected = {row["Order"]: row.day("Expected") if row["Status"] == "Open" else None for row in rows}
    for fact in office.heard(WORDING, "arrived", "delayed", "short"):
        expected[fact["code"]] = fact.values.get("day")
    for todo in office.todos(LIST):
        [day] = [day for code, day in expected.items() if code in todo.title]
        if day != todo.due:
            office.change_todo(todo, due=day, done=day is None)
