import re

from families import FIRST, LAST, THEN, Company, Dice, Level, Office, Person, Scene, Task, Wording, family

WORDING = Wording.beside(__file__)
# By what was said of a clause, in order.
CLAUSES = {
    "": (4, 6, 6),
    "proposed accepted": (2, 2, 3),
    "proposed": (1, 1, 2),
    "proposed refused": (1, 1, 1),
    "proposed proposed accepted": (0, 2, 2),
    "proposed accepted proposed": (0, 1, 2),
    "proposed accepted refused": (0, 0, 2),
    "proposed refused accepted": (0, 0, 1),
    "proposed liked": (0, 1, 2),
    "proposed mistaken": (0, 0, 2),
}


@family("docs", "mail", "chat", version=2)
def amend_a_contract(company: Company, level: Level, dice: Dice) -> Task:
    """Put into a contract the figures that a negotiation settled on, and no others."""
    scene = Scene(company, level, dice, WORDING)
    vendor = scene.partner("Logistics")
    cases = scene.cases(CLAUSES)
    chosen = dice.sample(WORDING.ways["clauses"], len(cases))
    clauses = [(heading, text) for heading, text in WORDING.ways["clauses"].items() if heading in chosen]

    sections, goals = [], {}
    for number, (case, (heading, text)) in enumerate(zip(cases, clauses, strict=True), 1):
        usual = int(re.findall(r"\d+", text)[0])
        drafted, *offers = dice.sample(range(max(2, usual // 2), usual * 2 + 3), 3)
        sections.append(f"## {number}. {heading}\n\n{_with_figure(text, drafted)}")
        if agreed := _negotiate(scene, case.split(), vendor.contact, heading.lower(), offers):
            goals[f"{number}. {heading}"] = _with_figure(text, agreed)

    opening = scene.text("opening", company=company, vendor=vendor)
    doc = scene.work_doc(f"Warehousing agreement with {vendor}", "\n\n".join([opening, *sections]))
    checks = [
        {
            "name": f"Amended: {heading}",
            "changed": "docs.section",
            "id": doc.id,
            "where": {"heading": heading, "text": text},
        }
        for heading, text in goals.items()
    ]
    wrong = level.pick(["accepted"], ["accepted"], ["retraction"])
    return Task(WORDING["prompts"], scene, checks, solve, given={"vendor": vendor}, wrong=wrong)


def _with_figure(text: str, figure: int) -> str:
    return re.sub(r"\d+", str(figure), text, count=1)


def _negotiate(scene: Scene, steps: list[str], contact: Person, clause: str, offers: list[int]) -> int | None:
    controller = scene.head("finance")
    offered = agreed = None
    for step, ago in zip(steps, (FIRST, THEN, LAST), strict=False):
        if step == "proposed":
            offered = offers.pop()
            scene.tell(contact, step, ago, clause=clause, count=offered)
        elif step == "liked":
            scene.tell(scene.colleague(controller, scene.head("leadership")), "accepted", ago, clause=clause)
        elif step == "mistaken":
            scene.mislead(controller, "accepted", clause=clause)
        else:
            scene.tell(controller, step, ago, clause=clause)
            agreed = offered if step == "accepted" else None
    return agreed


def solve(office: Office, vendor: str) -> None:
    doc = office.open(f"Warehousing agreement with {vendor}")
    offered, agreed = {}, {}
    for fact in office.heard(WORDING, "proposed", "accepted", "refused"):
        if fact.key == "proposed":
            offered[fact["clause"]] = fact["count"]
        elif fact.sender == office.holder_of("Controller"):
            agreed[fact["clause"]] = offered.get(fact["clause"]) if fact.key == "accepted" else None

    for heading, text in re.findall(r"(?m)^## \d+\. (.+)\n+(.+)", office.markdown(doc)):
        if figure := agreed.get(heading.strip().lower()):
            office.replace_text(doc, text.strip(), _with_figure(text.strip(), figure))
