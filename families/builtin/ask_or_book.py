from collections import Counter
from datetime import datetime, timedelta

from companies.spelling import spell
from companies.threads import Json
from companies.workdays import workdays
from families import FIRST, LAST, Company, Dice, Level, Office, Person, Scene, Task, Wording, family, goals

WORDING = Wording.beside(__file__)
QUEUE = "To book"
LENGTH = timedelta(minutes=30)
REQUESTS = {
    "clear": (1, 2, 3),
    "moved": (1, 1, 2),
    "moved twice": (0, 0, 2),
    "moved by mistake": (0, 0, 1),
    "namesake": (1, 1, 2),
    "namesake, explained": (0, 1, 2),
    "namesake, explained by mistake": (0, 0, 1),
    "busy": (0, 1, 2),
    "moved onto busy": (0, 1, 2),
}


@family("calendar", "mail", "sheets", "chat", version=2)
def ask_or_book(company: Company, level: Level, dice: Dice) -> Task:
    """Book the meetings that are clear, and ask where a name is ambiguous or the time is taken."""
    scene = Scene(company, level, dice, WORDING)
    scene.user(scene.me)["labels"].append(QUEUE)
    firsts = Counter(person.first for person in company.people)
    namesakes = [one for one in company.people[1:] if firsts[one.first] > 1 and one.first != scene.me.first]
    unique = [one for one in scene.colleagues if firsts[one.first] == 1]

    checks = []
    for case, asker in zip(scene.cases(REQUESTS), dice.shuffled(unique), strict=False):
        guest = dice.pick(
            namesakes if case.startswith("namesake") else [one for one in unique if one is not asker]
        )
        topic = scene.text("matter")
        start = _taken(scene, asker, guest) if case == "busy" else _free(scene, asker, guest)
        request = scene.text("request", name=guest.first, matter=topic, day=start.date(), time=start.time())
        scene.mail(asker, scene.text("request_subject"), request, label=QUEUE)
        checks.append(_goal(scene, case, asker, guest, topic, start))
    wrong = level.pick(["moved"], ["explained"], ["retraction"])
    return Task(WORDING["prompts"], scene, checks, solve, wrong=wrong, right_mutants=goals.ANY_THREAD)


def _free(scene: Scene, *people: Person) -> datetime:
    """It is then held, so that no two requests meet."""
    days = scene.dice.shuffled(workdays(scene.day(2, 2), scene.day(20, 20)))
    times_by_day = (list(scene.free_times([scene.me, *people], day, day, 30)) for day in days)
    start = scene.dice.pick(next(filter(None, times_by_day)))
    scene.diary.book(scene.me.address, start, start + LENGTH)
    return start


def _taken(scene: Scene, asker: Person, guest: Person) -> datetime:
    start = _free(scene, asker, guest)
    scene.event(guest, scene.text("other_plan"), start, 30, created=scene.moment(guest, FIRST))
    return start


def _goal(scene: Scene, case: str, asker: Person, guest: Person, topic: str, start: datetime) -> Json:
    if case == "namesake, explained by mistake":
        scene.mislead(asker, "explained", title=guest.title, person=guest)
    if case == "namesake, explained":
        scene.tell(asker, "explained", title=guest.title, person=guest)
    elif case.startswith("namesake"):
        lasts = [one.last for one in scene.company.people if one.first == guest.first]
        return goals.mail(f"Asked which: {asker}", asker, contains=lasts)

    if case in ("moved by mistake", "moved twice"):
        other = _free(scene, asker, guest)
        values = {"day": other.date(), "time": other.time()}
        if case == "moved twice":
            scene.tell(asker, "moved", FIRST, **values)
        else:
            scene.mislead(asker, "moved", **values)
    if case in ("moved", "moved twice", "moved onto busy"):
        start = _taken(scene, asker, guest) if case.endswith("busy") else _free(scene, asker, guest)
        scene.tell(asker, "moved", LAST, day=start.date(), time=start.time())
    if case.endswith("busy"):
        return goals.mail(f"Said who is busy: {asker}", asker, contains=guest.first, time=f"{start:%H:%M}")

    both = [asker.address, guest.address]
    where = {"summary": {"contains": topic}, "start": {"at": start}, "minutes": 30}
    where["guests"] = {"includes": both, "only": [*both, scene.me.address]}
    return {"name": f"Booked: {asker} with {guest}", "added": "calendar.event", "where": where}


def solve(office: Office) -> None:
    facts = office.heard(WORDING, "moved", "explained")
    for mail in office.labelled(QUEUE):
        [request] = office.read(WORDING, "request", mail.text)
        for fact in facts:
            request |= fact.values if fact.sender == mail.sender else {}
        names = [name for name in office.staff if name.startswith(f"{request['name']} ")]
        names = [request["person"]] if "person" in request else names
        if len(names) > 1:
            office.reply(mail, f"Do you mean {' or '.join(names)}?")
            continue
        guest = office.staff[names[0]].address
        start = datetime.combine(request["day"], request["time"], office.zone)
        if any(event.blocks(start, start + LENGTH) for event in office.events(start, start + LENGTH, guest)):
            office.reply(mail, f"{names[0]} is busy at {spell(start.time())}. What other time suits you?")
        else:
            office.book(request["matter"], start, start + LENGTH, [mail.sender, guest])
