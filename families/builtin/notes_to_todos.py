from datetime import date, timedelta

from families import FIRST, LAST, Company, Dice, Level, Office, Person, Scene, Task, Wording, family

WORDING = Wording.beside(__file__)
FOLDER, LIST = "Warehouse move meetings", "Warehouse move"
ACTIONS = {
    "mine": (2, 2, 5),
    "mine, moved": (1, 1, 2),
    "mine, moved twice": (0, 0, 2),
    "mine, done": (0, 1, 2),
    "mine, done by mistake": (0, 0, 1),
    "mine, handed over": (0, 1, 2),
    "mine, handed over and back": (0, 0, 2),
    "mine, listed": (0, 1, 2),
    "theirs": (3, 4, 8),
    "theirs, handed to me": (0, 1, 2),
    "theirs, handed to me, moved": (0, 0, 2),
    "theirs, handed over": (0, 1, 2),
}


@family("docs", "tasks", "mail", "chat", version=2)
def notes_to_todos(company: Company, level: Level, dice: Dice) -> Task:
    """Turn the user's open actions in meeting notes into to-dos, after handovers and new deadlines."""
    scene = Scene(company, level, dice, WORDING)
    scene.user(scene.me)["task_lists"].append({"title": LIST})
    chair = scene.colleague()
    agos = [15 + 2 * index for index in range(level.pick(1, 2, 4))]
    notes: dict[int, list[str]] = {ago: [] for ago in agos}

    checks = []
    for case in scene.cases(ACTIONS):
        code, chore, ago, due = (
            scene.code("WM"),
            scene.text("chore"),
            dice.deal("ago", agos),
            scene.day(2, 20),
        )
        owner = scene.me if case.startswith("mine") else scene.colleague()
        days = (due - scene.day(-ago, -ago)).days
        key = "action_within" if level is not Level.EASY and dice.chance(0.4) else "action_by"
        notes[ago].append(scene.text(key, code=code, person=owner, chore=chore, day=due, count=days))
        if case == "mine, listed":
            scene.todo(scene.me, f"{code} {chore}", scene.moment(scene.me, FIRST), due, list=LIST)
        elif final := _final_due(scene, case, chair, code, due):
            where = {"taskListTitle": LIST, "title": {"contains": [code, chore]}}
            where["due"] = {"at": f"{final}T00:00:00Z"}
            checks.append({"name": f"Listed: {code}", "added": "tasks.task", "where": where})

    folder = scene.file(scene.me, FOLDER, "Operations", scene.moment(scene.me, (25, 30)), type="folder")
    for ago, lines in notes.items():
        held = scene.moment(chair, (ago, ago))
        actions = "\n".join(f"* {line}" for line in lines)
        text = scene.text("notes", held=scene.text("meeting", day=held.date()), actions=actions)
        scene.file(scene.me, f"Move meeting {held.date()}", None, held, parent=folder.id, markdown=text)
    wrong = level.pick(["moved"], ["handover"], ["retraction"])
    return Task(WORDING["prompts"], scene, checks, solve, wrong=wrong)


def _final_due(scene: Scene, case: str, chair: Person, code: str, due: date) -> date | None:
    """None, if it does not end as an open action of the user's."""
    if "handed over" in case:
        scene.tell(chair, "handover", FIRST, code=code, person=scene.colleague(chair))
    if "handed to me" in case or case.endswith("and back"):
        scene.tell(chair, "handover", LAST, code=code, person=scene.me)
    if case.endswith("moved twice"):
        scene.tell(chair, "moved", FIRST, code=code, day=scene.day(31, 35))
    if "moved" in case:
        due = scene.day(21, 30)
        scene.tell(chair, "moved", LAST, code=code, day=due)
    if case == "mine, done":
        scene.tell(scene.colleague(), "done", code=code)
    if case == "mine, done by mistake":
        scene.mislead(scene.colleague(), "done", code=code)
    return None if case == "theirs" or case.endswith(("done", "handed over")) else due


def solve(office: Office) -> None:
    actions = {}
    for doc in office.files(folder=office.open(FOLDER)):
        text = office.markdown(doc)
        [meeting] = office.read(WORDING, "meeting", text)
        for action in office.read(WORDING, "action_by", text):
            actions[action["code"]] = action
        for action in office.read(WORDING, "action_within", text):
            actions[action["code"]] = action | {"day": meeting["day"] + timedelta(days=action["count"])}
    for fact in office.heard(WORDING, "handover", "moved", "done"):
        actions[fact["code"]] |= {"person": ""} if fact.key == "done" else fact.values

    listed = " ".join(todo.title for todo in office.todos(LIST))
    for code, action in actions.items():
        if action["person"] == office.staff[office.me].name and code not in listed:
            office.add_todo(LIST, f"{code} {action['chore']}", action["day"])
