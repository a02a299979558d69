from companies.workspace import File
from families import FIRST, LAST, Company, Dice, Level, Office, Person, Scene, Task, Wording, family, goals
from families.office import table_in

WORDING = Wording.beside(__file__)
REGISTER, POLICY, QUEUE = (
    "Register of controlled documents",
    "Sharing of controlled documents",
    "Access requests",
)
CLASSES = ["Commercial", "Technical", "Personnel"]
REQUESTS = {
    "cleared": (2, 2, 3),
    "not cleared": (2, 2, 3),
    "not cleared, approved": (1, 1, 2),
    "not cleared, approved by another": (0, 1, 2),
    "not cleared, approved by mistake": (0, 0, 1),
    "not cleared, new steward": (0, 1, 2),
    "cleared, reclassified": (0, 1, 2),
    "not cleared, reclassified": (0, 0, 2),
    "cleared, forged": (0, 1, 2),
}


@family("drive", "mail", "sheets", "docs", "chat", version=2)
def decline_or_share(company: Company, level: Level, dice: Dice) -> Task:
    """Grant the requests for files that a policy allows, and decline the rest with whom to ask."""
    scene = Scene(company, level, dice, WORDING)
    scene.user(scene.me)["labels"].append(QUEUE)
    teams = dice.shuffled(company.teams)
    cleared = {team: CLASSES[index % len(CLASSES)] for index, team in enumerate(teams)}
    others = [{team: dice.pick(CLASSES) for team in teams} for _ in range(2)]
    scene.policy(scene.head("engineering"), POLICY, *(_policy(scene, each) for each in [cleared, *others]))

    rows, checks = [], []
    documents = dice.shuffled(WORDING.ways["documents"].items())
    askers = dice.shuffled(scene.colleagues)
    for case, asker, (name, text) in zip(scene.cases(REQUESTS), askers, documents, strict=False):
        file = scene.file(scene.me, name, None, scene.moment(scene.me, (20, 50)), markdown=text)
        steward, own = scene.colleague(asker), cleared[asker.team]
        foreign = dice.pick([one for one in CLASSES if one != own])
        rows.append([name, own if case.startswith("cleared") else foreign, steward])
        sender = scene.impostor(asker) if case.endswith("forged") else asker
        scene.mail(sender, scene.text("request_subject"), scene.text("request", name=name), label=QUEUE)
        if case.endswith("reclassified"):
            scene.tell(
                steward, "reclassified", name=name, kind=foreign if case.startswith("cleared") else own
            )
        steward = _steward(scene, case, file, asker, steward)
        if case in ("cleared", "not cleared, approved", "not cleared, reclassified"):
            where = {"fileId": file.id, "emailAddress": asker.address, "role": "reader"}
            checks.append(
                {"name": f"Shared: {file} with {asker}", "added": "drive.permission", "where": where}
            )
        else:
            checks.append(goals.mail(f"Declined: {file}", sender, name=steward.name))

    scene.work_sheet(
        REGISTER, Documents=[["Document", "Class", "Steward"], *sorted(rows, key=lambda row: str(row[0]))]
    )
    wrong = level.pick(["approved"], ["reclassified"], ["retraction"])
    right = goals.ANY_THREAD | {"drive.permissions.create*: doubled": "Sharing again grants nothing more."}
    return Task(WORDING["prompts"], scene, checks, solve, wrong=wrong, right_mutants=right)


def _policy(scene: Scene, cleared: dict[str, str]) -> str:
    return scene.text(
        "policy", rows="\n".join(f"| {team.title()} | {kind} |" for team, kind in cleared.items())
    )


def _steward(scene: Scene, case: str, file: File, asker: Person, steward: Person) -> Person:
    """Who it is in the end."""
    other = scene.colleague(asker, steward)
    if case.endswith("approved"):
        scene.tell(steward, "approved", name=file, person=asker)
    elif case.endswith("by another"):
        scene.tell(other, "approved", name=file, person=asker)
    elif case.endswith("by mistake"):
        scene.mislead(steward, "approved", name=file, person=asker)
    elif case.endswith("new steward"):
        scene.tell(steward, "steward", FIRST, name=file, person=other)
        if scene.level is Level.HARD:
            scene.tell(steward, "approved", LAST, name=file, person=asker)
        return other
    return steward


def solve(office: Office) -> None:
    register = {row["Document"]: dict(row.cells) for row in office.rows(office.open(REGISTER), "Documents")}
    cleared = {team: kind for team, kind in table_in(office.policy(POLICY))}  # noqa: C416
    approved = set()
    for fact in office.heard(WORDING, "approved", "reclassified", "steward"):
        entry = register[fact["name"]]
        if fact.sender != office.staff[entry["Steward"]].address:
            continue
        if fact.key == "approved":
            approved.add((fact["name"], fact["person"]))
        else:
            entry |= {"Steward": fact["person"]} if fact.key == "steward" else {"Class": fact["kind"]}

    for mail in office.labelled(QUEUE):
        name = office.read(WORDING, "request", mail.text)[0]["name"]
        asker = office.staff.get(mail.sender)
        if asker and (cleared[asker.team] == register[name]["Class"] or (name, asker.name) in approved):
            office.share(office.files(name)[0], mail.sender, "reader")
        else:
            office.reply(mail, f"I am not able to share that. Please ask {register[name]['Steward']}.")
