from datetime import datetime

from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ViewSet

from graders.actions import tasks
from graders.markdown import Fence
from graders.models import Task
from graders.taskfile import TaskSetup
from graders.workspace import encoded
from worlds.api.base import body_of, bytes_of, query_of, team_of
from worlds.api.describing import operation
from worlds.api.paging import Page, PageQuery, page_of
from worlds.api.provisioning import Assignment
from worlds.api.shapes import Input
from worlds.errors import InvalidDocument, Problem, Refusal
from worlds.models import Team
from worlds.parsing.text import Unreadable, decode_text
from worlds.seeding import Base64


class TaskQuery(Input):
    name: str = ""
    """The front matter's `id`, if left out."""
    force: bool = False
    """Replace edits that were made in the admin."""


class TaskUpload(Input):
    source: str
    assets: dict[str, Base64] = {}
    """The files that the front matter names."""


class TaskSummary(BaseModel):
    name: str
    version: int
    title: str
    category: str
    seed: str
    created_at: datetime


class LoadedTask(TaskSummary):
    warnings: list[Problem]
    """Keys that were passed over, and checks that are easy to cheat."""


class Briefing(BaseModel):
    """What an agent is given. A world that is made for the task comes with it too."""

    prompt: str
    prompts: list[str]
    """One for each session. `prompt` joins them."""
    timeout_seconds: float
    files: dict[str, str]
    """The workspace at the start: path to base64."""


class TaskDetail(LoadedTask, Briefing):
    source: str
    format: int
    reference: Fence | None
    other_solutions: list[Fence]
    wrong_solutions: list[Fence]
    right_mutants: dict[str, str]


def briefing_of(setup: TaskSetup) -> Briefing:
    return Briefing(
        prompt="\n\n".join(setup.prompts),
        prompts=setup.prompts,
        timeout_seconds=setup.front.timeout_seconds,
        files=encoded(setup.files),
    )


def assignment(team: Team, reference: str) -> Assignment:
    return assignment_of(tasks.access_task(team, reference))


def assignment_of(task: Task) -> Assignment:
    setup = tasks.task_setup(task.id)
    briefing = {"task": str(task), **dict(briefing_of(setup))}
    if setup.front.handbook:
        briefing["system_prompt"] = setup.front.handbook.system_prompt
    one_user = setup.front.format >= 2 and not setup.front.any_user
    return Assignment(setup.front.seed, setup.front.world, briefing, one_user)


def task_summary(task: Task) -> TaskSummary:
    front = tasks.task_setup(task.id).front
    return TaskSummary(
        name=task.name,
        version=task.version,
        title=front.name,
        category=front.category,
        seed=front.seed,
        created_at=task.created_at,
    )


def loaded_task(task: Task) -> LoadedTask:
    return LoadedTask(**dict(task_summary(task)), warnings=tasks.task_file(task.id).facts.warnings)


class Tasks(ViewSet):
    @operation("list_tasks", {200: Page[TaskSummary]}, query=PageQuery)
    def list(self, request: Request) -> Response:
        return page_of(
            query_of(request, PageQuery), tasks.listed_tasks(team_of(request)), "name", task_summary
        )

    @operation(
        "load_task",
        {201: LoadedTask},
        body={"text/markdown": {"type": "string"}, "application/json": TaskUpload},
        query=TaskQuery,
    )
    def create(self, request: Request) -> Response:
        """The body is a task file, or JSON that holds one with its assets."""
        query = query_of(request, TaskQuery)
        if request.content_type.startswith("application/json"):
            upload = body_of(request, TaskUpload)
            data, assets = upload.source.encode(), upload.assets
        else:
            data, assets = bytes_of(request), {}
        try:
            source = decode_text(data)
        except Unreadable as error:
            raise InvalidDocument("The task", [error.problem("")]) from None
        task = tasks.load_task(team_of(request), source, assets, name=query.name, force=query.force)
        return Response(loaded_task(task), 201)

    @operation("get_task", {200: TaskDetail})
    def retrieve(self, request: Request, name: str) -> Response:
        """`name` may be `NAME@VERSION`."""
        task = tasks.access_task(team_of(request), name)
        file = tasks.task_file(task.id)
        details = {
            "source": task.source,
            "format": file.front.format,
            "right_mutants": file.front.right_mutants,
        }
        solutions = {
            name: getattr(file, name) for name in ("reference", "other_solutions", "wrong_solutions")
        }
        return Response(dict(loaded_task(task)) | dict(briefing_of(file)) | details | solutions)

    @operation("delete_task", {204: None})
    def destroy(self, request: Request, name: str) -> Response:
        """All its versions go. Its grades stay."""
        if "@" in name:
            raise Refusal("A task is deleted whole. Leave out the version.")
        tasks.delete_task(tasks.access_task(team_of(request), name))
        return Response(status=204)
