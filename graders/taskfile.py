"""Reads a task: Markdown with front matter, as in PinchBench, with a seed, checks and a reference."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, field_validator

from graders.handbook import Handbook
from graders.language.checks import Check, parse_checks
from graders.language.paths import TaskFacts, TaskPath
from graders.markdown import Fence, Section, split_document
from graders.workspace import path_problems
from worlds.api.shapes import WorldOptions
from worlds.errors import InvalidDocument, Problem
from worlds.parsing.documents import parse_document, parse_json
from worlds.parsing.text import Unreadable, decode_text
from worlds.seeding import SeedModel
from worlds.seeding.fields import problems_in, suggestion

DEFAULT_SEED = "fws"
SECTIONS = (
    "prompt",
    "checks",
    "reference",
    "other solutions",
    "wrong solutions",
    "automated checks",
    "llm judge rubric",
    "rubrics",
)
FORMAT_2_KEYS = {"format", "any_user", "right_mutants"}
SCRIPTS = {"python": "python", "py": "python", "bash": "bash", "sh": "bash", "shell": "bash"}

Part = Literal["checks", "automated", "llm_judge", "rubrics"]
Weight = Annotated[float, Field(ge=0, le=1e6)]


class WorkspaceFile(SeedModel):
    path: str | None = None
    content: str = ""
    source: str | None = None
    dest: str | None = None


class FrontMatter(SeedModel):
    model_config = ConfigDict(extra="allow")  # As in PinchBench, whose files have keys of their own.

    format: int = Field(1, ge=1, le=2)
    id: str | None = None
    name: str = ""
    category: str = ""
    seed: str = DEFAULT_SEED
    world: WorldOptions = WorldOptions()
    grading_type: Literal["automated", "llm_judge", "hybrid"] | None = None
    grading_weights: dict[Part, Weight] = {}
    pass_score: float = Field(1, gt=0, le=1)
    timeout_seconds: float = Field(120, gt=0, le=1e6)
    workspace_files: list[WorkspaceFile] = []
    sessions: list[str | dict[str, Any]] = []
    rubrics: str | None = None
    handbook: Handbook | None = None
    any_user: bool = False
    right_mutants: dict[str, Annotated[str, Field(min_length=1)]] = {}

    @field_validator("format", mode="before")
    @classmethod
    def _may_be_the_authors_own(cls, value: Any) -> Any:
        """A file of format 1 may have a key of this name that means something else."""
        return value if str(value).isdecimal() else 1

    @field_validator("handbook", mode="before")
    @classmethod
    def _may_be_the_authors_note(cls, value: Any) -> Any:
        return value if isinstance(value, dict) and value.keys() & Handbook.model_fields.keys() else None


class Rubric(SeedModel):
    model_config = ConfigDict(extra="ignore")

    id: str
    rubric_text: str = ""
    verifier_code: str


@dataclass(frozen=True)
class TaskSetup:
    """All of a task but how it is graded and solved, which takes far longer to read."""

    front: FrontMatter
    prompts: list[str]
    files: dict[str, bytes]


@dataclass(frozen=True)
class TaskFile(TaskSetup):
    sections: dict[str, Section]
    checks: list[Check]
    refs: list[tuple[str, str | None, str]]
    grader: str | None
    rubrics: list[Rubric]
    seed_files: dict[str, bytes]  # Of a HANDBOOK folder, by the names that its rubrics read.
    judged: bool
    reference: Fence | None
    other_solutions: list[Fence]
    wrong_solutions: list[Fence]
    facts: TaskFacts

    @property
    def asks_model(self) -> bool:
        return self.judged or "judge" in self.facts.clauses

    @property
    def runs_code(self) -> bool:
        return bool(self.grader or self.rubrics)

    def text_of(self, title: str) -> str:
        return self.sections[title].text if title in self.sections else ""


def read_task(source: str, assets: dict[str, bytes]) -> TaskFile:
    """`assets` are the files that the front matter names. Raises `InvalidDocument` with all that is wrong."""
    front, sections = _split(source)
    spot = TaskPath("Checks", task=TaskFacts(front.format))
    problems, by_judge = spot.problems, front.grading_type in ("llm_judge", "hybrid")
    _catch_misspellings(front, sections, spot)
    task = TaskFile(
        front=front,
        sections=sections,
        prompts=_prompts(front, sections, problems),
        files=_workspace(front, assets, problems),
        checks=_checks(sections["checks"], spot) if "checks" in sections else [],
        refs=spot.refs,
        grader=None
        if front.grading_type == "llm_judge"
        else _grader(sections.get("automated checks"), problems),
        rubrics=_rubrics(front, sections.get("rubrics"), assets, problems),
        seed_files=front.handbook.seed_files(assets, problems) if front.handbook else {},
        judged=by_judge
        or (front.grading_type is None and "checks" in sections and "llm judge rubric" in sections),
        reference=next(iter(_scripts(sections.get("reference"), problems)), None),
        other_solutions=_other_solutions(front, sections, problems),
        wrong_solutions=_scripts(sections.get("wrong solutions"), problems),
        facts=spot.task,
    )
    if front.handbook:
        spot.task.warnings += front.handbook.warnings({one.id: one.verifier_code for one in task.rubrics})
    if not (problems or task.checks or task.runs_code or task.judged):
        problems.append(Problem("", "Nothing grades this task. Add a `## Checks` section."))
    if problems:
        raise InvalidDocument("The task", problems)
    return task


def read_setup(source: str, assets: dict[str, bytes]) -> TaskSetup:
    """It finds no problem in the checks. `read_task` does, when a task is loaded or graded."""
    front, sections = _split(source)
    return TaskSetup(front, _prompts(front, sections, []), _workspace(front, assets, []))


def _split(source: str) -> tuple[FrontMatter, dict[str, Section]]:
    try:
        head, sections = split_document(source)
        front = FrontMatter.model_validate(parse_document(head) or {})
    except Unreadable as error:
        raise InvalidDocument("The task", [error.problem("", 2)]) from None
    except ValidationError as error:
        raise InvalidDocument("The task", problems_in(error)) from None
    return front, sections


def _catch_misspellings(front: FrontMatter, sections: dict[str, Section], spot: TaskPath) -> None:
    """Format 1 allows unknown keys, but one that is nearly ours would silently change a score."""
    own_keys = FrontMatter.model_fields.keys() - (
        {*FORMAT_2_KEYS, "handbook"} if front.format == 1 else set()
    )
    for key in front.model_extra or {}:
        hint = suggestion(key, own_keys, cutoff=0.8)
        found = spot.problems if hint or front.format >= 2 else spot.task.warnings
        if key in WorldOptions.model_fields:
            hint = " It belongs under `world`."
        found.append(Problem(key, f"This key is not known here.{hint}"))
    own_titles = set(SECTIONS) - set(sections) - ({"other solutions"} if front.format == 1 else set())
    for title, section in sections.items():
        if title not in SECTIONS and (hint := suggestion(title, own_titles, cutoff=0.9)):
            spot.problems.append(
                Problem(f"line {section.line}", f"The section {title!r} is not known.{hint}")
            )


def _other_solutions(
    front: FrontMatter, sections: dict[str, Section], problems: list[Problem]
) -> list[Fence]:
    """A task of format 1 may have a section of this name with no code in it."""
    return _scripts(sections.get("other solutions"), problems if front.format >= 2 else [])


def _prompts(front: FrontMatter, sections: dict[str, Section], problems: list[Problem]) -> list[str]:
    turns = [t if isinstance(t, str) else t.get("prompt") or t.get("message") or "" for t in front.sessions]
    prompts = [str(turn) for turn in turns] or [sections["prompt"].text if "prompt" in sections else ""]
    if not all(prompts):
        problems.append(
            Problem("Prompt", "A task needs a `## Prompt` section, or `sessions` that each have one.")
        )
    return prompts


def _workspace(front: FrontMatter, assets: dict[str, bytes], problems: list[Problem]) -> dict[str, bytes]:
    files = {}
    for index, entry in enumerate(front.workspace_files):
        place = f"workspace_files[{index}]"
        if entry.source is not None and entry.source not in assets:
            problems.append(Problem(place, f"The file {entry.source!r} did not come with the task."))
        elif entry.source is not None:
            files[entry.dest or entry.path or entry.source] = assets[entry.source]
        else:
            files[entry.path or entry.dest or ""] = entry.content.encode()
    problems += [Problem("workspace_files", problem) for problem in path_problems(files)]
    return files


def _checks(section: Section, spot: TaskPath) -> list[Check]:
    listed: list[Any] = []
    for fence in section.fences or [Fence("yaml", section.text, section.line + 1)]:
        try:
            found = parse_document(fence.code)
        except Unreadable as error:
            spot.problems.append(error.problem("Checks", fence.line))
            return []
        listed += [item for item, _ in spot.items(found)]
    return parse_checks(listed, spot) if listed else []


def _grader(section: Section | None, problems: list[Problem]) -> str | None:
    fence = (
        next((f for f in section.fences if SCRIPTS.get(f.language) == "python"), None) if section else None
    )
    if fence and not re.search(r"^grade\b|^def grade\(", fence.code, re.MULTILINE):
        problems.append(
            Problem(f"line {fence.line}", "The code must define grade(transcript, workspace_path).")
        )
    return fence.code if fence else None


def _rubrics(
    front: FrontMatter, section: Section | None, assets: dict[str, bytes], problems: list[Problem]
) -> list[Rubric]:
    if front.rubrics is not None and front.rubrics not in assets:
        problems.append(Problem("rubrics", f"The file {front.rubrics!r} did not come with the task."))
        return []
    try:
        texts = [decode_text(assets[front.rubrics])] if front.rubrics else []
        texts += [f.code for f in section.fences] or [section.text] if section else []
        return [
            rubric for text in texts for rubric in TypeAdapter(list[Rubric]).validate_python(parse_json(text))
        ]
    except Unreadable as error:
        problems.append(error.problem("Rubrics"))
    except ValidationError as error:
        problems += problems_in(error, "Rubrics")
    return []


def _scripts(section: Section | None, problems: list[Problem]) -> list[Fence]:
    fences = [fence for fence in section.fences if fence.language in SCRIPTS] if section else []
    if section and not fences:
        problems.append(
            Problem(f"line {section.line}", "This section needs a `python` or `bash` code block.")
        )
    return [Fence(SCRIPTS[fence.language], fence.code, fence.line) for fence in fences]
