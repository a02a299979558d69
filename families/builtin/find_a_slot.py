from datetime import date, datetime, time, timedelta

from companies.company import CLOSING, OPENING
from companies.spelling import joined
from companies.workdays import workdays
from families import FIRST, LAST, Company, Dice, Level, Office, Person, Scene, Task, Wording, family

WORDING = Wording.beside(__file__)
SEARCHED = timedelta(weeks=6)
LIMITS = {"not_on": (1, 2, 4), "not_before": (0, 1, 2)}


@family("calendar", "mail", "chat", "sheets", version=2)
def find_a_slot(company: Company, level: Level, dice: Dice) -> Task:
    """Book a meeting at the first time that suits everyone, across time zones, leave and stated limits."""
    scene = Scene(company, level, dice, WORDING)
    title, first_day, minutes = scene.text("title"), scene.day(2, 6), 60
    asker, *others = dice.sample(scene.colleagues, 12)
    invited, spare = others[: level.pick(2, 3, 5)], others[6:]
    names = joined([one.name for one in invited])
    request = scene.text("request", names=names, count=minutes)
    scene.mail(asker, title, f"{scene.text('opening')} {request}")

    for index in range(level.pick(0, 1, 2)):
        scene.tell(asker, "swap", (FIRST, LAST)[index], old_person=invited[-1], new_person=spare[index])
        scene.tell(invited[-1], "not_on", day=scene.day(7, 12))  # It no longer matters.
        invited[-1] = spare[index]
    if level is Level.HARD:
        minutes = dice.pick([30, 90])
        scene.tell(asker, "length", count=minutes)
        scene.mislead(asker, "swap", old_person=invited[0], new_person=spare[2])

    guests = [asker, *invited]
    slots = list(scene.free_times([scene.me, *guests], first_day, first_day + SEARCHED, minutes))
    for case in scene.cases(LIMITS):
        slots = _rule_out_the_first(scene, case, dice.deal("guest", guests), slots)
    if level is Level.HARD:
        scene.mislead(dice.pick(invited), "not_on", day=slots[0].date())

    meeting = {"summary": {"contains": title}, "guests": _everyone(scene, guests), "minutes": minutes}
    return Task(
        prompts=WORDING["prompts"],
        given={"title": title, "first_day": first_day},
        planted=scene,
        checks=[
            {"name": "Invited the right people", "added": "calendar.event", "where": meeting},
            {
                "name": "Took the first free time",
                "weight": 3,
                "added": "calendar.event",
                "where": meeting | {"start": {"at": slots[0]}},
            },
        ],
        reference=solve,
        wrong=level.pick(["not_on"], ["swap"], ["retraction"]),
    )


def _everyone(scene: Scene, guests: list[Person]) -> dict[str, list[str]]:
    addresses = [guest.address for guest in guests]
    return {"includes": addresses, "only": [*addresses, scene.me.address]}


def _rule_out_the_first(scene: Scene, case: str, guest: Person, slots: list[datetime]) -> list[datetime]:
    """The guest states a limit, unless it would leave no time at all."""
    first = slots[0].astimezone(guest.zone)
    earliest = time(first.hour + 1)
    later = [slot for slot in slots if slot.astimezone(guest.zone).time() >= earliest]
    if case == "not_before" and first.hour < 14 and later:
        scene.tell(guest, "not_before", time=earliest)
        return later
    if other_days := [slot for slot in slots if slot.date() != first.date()]:
        scene.tell(guest, "not_on", day=first.date())
        return other_days
    return slots


def solve(office: Office, title: str, first_day: str) -> None:
    mail = office.mails(f'subject:"{title}"')[0]
    [request] = office.read(WORDING, "request", mail.text)
    guests = [mail.sender, *(office.staff[name].address for name in _split(request["names"]))]
    minutes = request["count"]
    facts = office.heard(WORDING, "swap", "length", "not_on", "not_before")
    for fact in facts:
        if fact.key == "swap":
            old, new = (office.staff[fact[key]].address for key in ("old_person", "new_person"))
            guests = [new if guest == old else guest for guest in guests]
        elif fact.key == "length":
            minutes = fact["count"]

    times = _half_hours(office, office.day(first_day))
    length = timedelta(minutes=minutes)
    for person in (office.me, *guests):
        zone = office.staff[person].zone
        days_off = {fact["day"] for fact in facts if fact.key == "not_on" and fact.sender == person}
        limits = [fact["time"] for fact in facts if fact.key == "not_before" and fact.sender == person]
        events = office.events(times[0], times[-1] + length, person)
        times = [
            start
            for start in times
            if start.date() not in days_off
            and start.astimezone(zone).time() >= max([OPENING, *limits])
            and (start + length).astimezone(zone).time() <= CLOSING
            and not any(event.blocks(start, start + length) for event in events)
        ]
    office.book(title, times[0], times[0] + length, guests)


def _split(names: str) -> list[str]:
    return names.replace(" and ", ", ").split(", ")


def _half_hours(office: Office, first_day: date) -> list[datetime]:
    return [
        datetime.combine(day, OPENING, office.zone) + timedelta(minutes=30 * step)
        for day in workdays(first_day, first_day + SEARCHED)
        for step in range(16)
    ]
