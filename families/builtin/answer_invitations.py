from datetime import datetime, timedelta

from families import FIRST, LAST, Company, Dice, Level, Office, Person, Scene, Task, Wording, family

WORDING = Wording.beside(__file__)
RULES = "How I answer invitations"
# By the answer, what is wrong with the invitation, and what was said of it in order.
INVITATIONS = {
    "accepted//": (3, 3, 3),
    "declined/bare/": (1, 2, 2),
    "declined/clash/": (2, 2, 2),
    "tentative/long/": (1, 2, 2),
    "accepted/bare/agenda": (1, 1, 2),
    "tentative/bare long/agenda": (0, 1, 2),
    "declined/bare clash/agenda": (0, 0, 2),
    "declined//optional": (1, 1, 2),
    "accepted//mistaken": (0, 0, 2),
    "accepted/clash/essential": (0, 1, 2),
    "accepted/long/essential optional": (0, 0, 2),
    "declined/clash/urged": (0, 1, 2),
}


@family("calendar", "docs", "mail", "chat", version=2)
def answer_invitations(company: Company, level: Level, dice: Dice) -> Task:
    """Answer pending invitations by personal rules that have an order of precedence."""
    scene = Scene(company, level, dice, WORDING)
    longest = dice.pick([45, 60])
    scene.work_doc(RULES, scene.text("rules", limit=scene.text("limit", count=longest)))
    cases = scene.cases(INVITATIONS)
    titles = dice.shuffled(
        f"{subject} {form}" for subject in WORDING["subjects"] for form in WORDING["forms"]
    )

    organizers = dice.sample([one for one in scene.colleagues if one is not scene.me.manager], 4)

    checks = []
    for case, title in zip(cases, titles, strict=False):
        answer, faults, steps = case.split("/")
        organizer = dice.pick(organizers)
        minutes = longest + 30 if "long" in faults else dice.pick([30, longest])
        start = _free(scene, organizer, minutes)
        agenda = {} if "bare" in faults else {"description": scene.text("description")}
        event = scene.event(
            organizer, title, start, minutes, [scene.me], created=scene.moment(organizer), **agenda
        )
        event["attendees"][1]["responseStatus"] = "needsAction"
        if "clash" in faults:
            overlap = start + timedelta(minutes=minutes - 15)
            scene.event(scene.me, scene.text("own_plan"), overlap, 15, created=scene.moment(scene.me))
        _tell(scene, steps.split(), title, organizer)
        name, where = f"{answer.capitalize()}: {title}", {"response": answer}
        checks.append(
            {
                "name": name,
                "changed": "calendar.event",
                "id": event["id"],
                "user": scene.me.address,
                "where": where,
            }
        )
    wrong = level.pick(["agenda"], ["essential"], ["retraction"])
    return Task(WORDING["prompts"], scene, checks, solve, wrong=wrong)


def _free(scene: Scene, organizer: Person, minutes: int) -> datetime:
    while True:
        day = scene.day(2, 20)
        if times := list(scene.free_times([scene.me, organizer], day, day, minutes)):
            return scene.dice.pick(times)


def _tell(scene: Scene, steps: list[str], title: str, organizer: Person) -> None:
    manager = scene.head("leadership")
    for step, ago in zip(steps, (FIRST, LAST), strict=False):
        if step == "mistaken":
            scene.mislead(organizer, "optional", title=title)
        elif step == "urged":
            scene.tell(scene.colleague(manager), "essential", title=title)
        else:
            scene.tell(manager if step == "essential" else organizer, step, ago, title=title)


def solve(office: Office) -> None:
    longest = office.read(WORDING, "limit", office.markdown(office.open(RULES)))[0]["count"]
    manager = office.staff[office.staff[office.me].manager].address
    facts = office.heard(WORDING, "agenda", "optional", "essential")
    events = office.events(office.now, office.now + timedelta(weeks=6))
    for event in events:
        if event.answer != "needsAction":
            continue
        said = {(fact.key, fact.sender) for fact in facts if fact["title"] == event.summary}
        has_agenda = event.description or ("agenda", event.organizer) in said
        clashes = any(other.blocks(event.start, event.end) for other in events)
        if ("essential", manager) in said:
            answer = "accepted"
        elif clashes or not has_agenda or ("optional", event.organizer) in said:
            answer = "declined"
        else:
            answer = "tentative" if event.end - event.start > timedelta(minutes=longest) else "accepted"
        office.answer(event, office.me, answer)
