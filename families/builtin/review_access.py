from datetime import date

from companies.threads import Json
from companies.workspace import File
from families import FIRST, LAST, Company, Dice, Level, Office, Person, Scene, Task, Wording, family

WORDING = Wording.beside(__file__)
REGISTER, FOLDER = "Contractor register", "Contractor projects"
ROLES = {"Edit": "writer", "Comment": "commenter", "View": "reader"}
CONTRACTORS = {
    "current": (3, 3, 4),
    "ended": (2, 2, 2),
    "ended, extended": (1, 1, 2),
    "ended, extended too little": (0, 1, 1),
    "ended, extended by another": (0, 1, 2),
    "ended, extended by mistake": (0, 0, 1),
    "left": (1, 1, 2),
    "left, extended": (0, 0, 2),
    "too high": (1, 1, 2),
    "lowered": (0, 1, 2),
}


@family("drive", "sheets", "mail", "chat", version=2)
def review_access(company: Company, level: Level, dice: Dice) -> Task:
    """Remove or lower contractors' access to files, by a register that is out of date."""
    scene = Scene(company, level, dice, WORDING)
    made = scene.moment(scene.me, (40, 50))
    folder = scene.file(scene.me, FOLDER, None, made, type="folder")
    files = [
        scene.file(scene.me, name, None, made, parent=folder.id, markdown=text, shared=[])
        for name, text in dice.sample(WORDING.ways["files"].items(), level.pick(3, 5, 10))
    ]

    rows, checks = [], []
    for case in scene.cases(CONTRACTORS):
        person, sponsor = scene.partner(dice.pick(WORDING["trades"])).contact, scene.colleague()
        ends = scene.day(-14, -8) if case.startswith("ended") else scene.day(6, 40)
        access = dice.pick(["Comment", "View"] if case == "too high" else ["Edit", "Comment"])
        rows.append([person, person.address, sponsor, ends, access])
        role = "writer" if case == "too high" else ROLES[access]
        final = _final_role(scene, case, person, sponsor, ROLES[access])
        for file in dice.sample(files, dice.number(1, level.pick(1, 2, 3))):
            file.entry["shared"].append({"email": person.address, "role": role})
            if final != role:
                checks.append(_check(file, person, final))

    headers = ["Contractor", "Email", "Sponsor", "Last day", "Access"]
    scene.work_sheet(REGISTER, Contractors=[headers, *sorted(rows, key=lambda row: str(row[0]))])
    wrong = level.pick(["extended"], ["lowered"], ["retraction"])
    return Task(WORDING["prompts"], scene, checks, solve, wrong=wrong)


def _final_role(scene: Scene, case: str, person: Person, sponsor: Person, allowed: str) -> str | None:
    later = scene.day(5, 30)
    if case.startswith("left"):
        scene.tell(sponsor, "left", FIRST, person=person)
    if case.endswith(", extended"):
        scene.tell(sponsor, "extended", LAST, person=person, day=later)
    elif case.endswith("too little"):
        scene.tell(sponsor, "extended", FIRST, person=person, day=scene.day(-6, -2))
    elif case.endswith("by another"):
        scene.tell(scene.colleague(sponsor), "extended", person=person, day=later)
    elif case.endswith("by mistake"):
        scene.mislead(sponsor, "extended", person=person, day=later)
    elif case == "lowered":
        scene.tell(sponsor, "lowered", person=person)
        return "reader"
    return allowed if case in ("current", "too high") or case.endswith(", extended") else None


def _check(file: File, person: Person, role: str | None) -> Json:
    where = {"fileId": file.id, "emailAddress": person.address}
    if role is None:
        return {"name": f"Removed: {person} from {file}", "removed": "drive.permission", "where": where}
    name = f"Lowered: {person} on {file}"
    return {"name": name, "changed": "drive.permission", "where": where | {"role": role}}


def solve(office: Office) -> None:
    rows = office.rows(office.open(REGISTER), "Contractors")
    facts = office.heard(WORDING, "extended", "left", "lowered")
    allowed: dict[str, str | None] = {}
    for row in rows:
        ends, role = row.day("Last day"), ROLES[row["Access"]]
        for fact in facts:
            if (fact["person"], fact.sender) != (row["Contractor"], office.staff[row["Sponsor"]].address):
                continue
            if fact.key == "lowered":
                role = "reader"
            else:
                ends = fact.values.get("day", date.min)
        allowed[row["Email"]] = role if ends >= office.today else None

    for file in office.files(folder=office.open(FOLDER)):
        for share in office.shares(file):
            if (wanted := allowed.get(share.address, share.role)) is None:
                office.unshare(file, share)
            elif wanted != share.role:
                office.change_role(file, share, wanted)
