from datetime import date, datetime, time, timedelta

from companies.spelling import WEEKDAYS
from companies.workdays import add_workdays
from families import Company, Dice, Level, Office, Person, Scene, Task, Wording, family, goals

WORDING = Wording.beside(__file__)
ROTA = "Phone cover rota"
# What the person whose turn it is has said of a day.
DAYS = {
    "": (4, 7, 11),
    "cannot": (2, 3, 5),
    "weekday": (0, 1, 2),
    "leaves": (0, 1, 2),
    "mistaken": (0, 0, 3),
}


@family("sheets", "calendar", "mail", "chat", version=2)
def fill_the_rota(company: Company, level: Level, dice: Dice) -> Task:
    """Fill a rota by turns, around leave and stated limits. One slip shifts every later day."""
    scene = Scene(company, level, dice, WORDING)
    cases = scene.cases(DAYS)
    first_day = scene.day(2, 5)
    days = [add_workdays(first_day, index) for index in range(len(cases))]
    by_leave = sorted(dice.shuffled(scene.colleagues), key=lambda one: not one.is_away(days[0], days[-1]))
    queue = dice.shuffled(by_leave[: level.pick(0, 2, 3)] + by_leave[-level.pick(5, 6, 8) :])
    order = [["Place", "Name"], *enumerate(queue, 1)]

    blocked = {one: {day for day in days if one.is_away(day)} for one in queue}
    served: dict[date, Person] = {}
    for day, case in zip(days, cases, strict=True):
        person = next(one for one in queue if day not in blocked[one])
        blocked[person] |= _tell(scene, case, person, day, [later for later in days if later >= day], served)
        served[day] = next(one for one in queue if day not in blocked[one])
        queue.append(queue.pop(queue.index(served[day])))

    sheet = scene.work_sheet(ROTA, Rota=[["Date", "Name"], *([day, ""] for day in days)], Queue=order)
    checks = [goals.cell(sheet, ("Date", day), "Name", person.name) for day, person in served.items()]
    return Task(WORDING["prompts"], scene, checks, solve, wrong=["cannot"])


def _tell(
    scene: Scene, case: str, person: Person, day: date, coming: list[date], served: dict[date, Person]
) -> set[date]:
    """The days that this rules out. It never touches one that the person has served."""
    has_served_on_it = any(one is person and past.weekday() == day.weekday() for past, one in served.items())
    if case == "mistaken":
        scene.mislead(person, "cannot", day=day)
    elif case == "leaves":
        scene.tell(person, "leaves", day=day)
        return set(coming)
    elif case == "weekday" and not has_served_on_it:
        scene.tell(person, "weekday", weekday=WEEKDAYS[day.weekday()])
        return {later for later in coming if later.weekday() == day.weekday()}
    elif case:
        scene.tell(person, "cannot", day=day)
        return {day}
    return set()


def solve(office: Office) -> None:
    sheet = office.open(ROTA)
    rows = office.rows(sheet, "Rota")
    queue = [office.staff[row["Name"]] for row in office.rows(sheet, "Queue")]
    facts = office.heard(WORDING, "cannot", "weekday", "leaves")
    window = (office.now, office.now + timedelta(weeks=7))
    leave = {one: [event for event in office.events(*window, one.address) if event.is_leave] for one in queue}

    def can_serve(address: str, day: date) -> bool:
        said = [fact for fact in facts if fact.sender == address]
        return not any(
            (fact.key == "cannot" and fact["day"] == day)
            or (fact.key == "leaves" and fact["day"] <= day)
            or (fact.key == "weekday" and fact["weekday"] == WEEKDAYS[day.weekday()])
            for fact in said
        )

    values = []
    for row in rows:
        noon = datetime.combine(row.day("Date"), time(12), office.zone)
        at_work = [one for one in queue if not any(event.blocks(noon, noon) for event in leave[one])]
        person = next(one for one in at_work if can_serve(one.address, noon.date()))
        queue.append(queue.pop(queue.index(person)))
        values.append((row, person.name))
    office.fill(sheet, "Rota", "Name", values)
