from collections.abc import Callable
from functools import lru_cache

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from graders.models import Grade, Secret, Task
from graders.taskfile import TaskFile, TaskSetup, read_setup, read_task
from graders.workspace import decoded, encoded
from worlds.actions import seeds
from worlds.db import statements
from worlds.errors import Conflict, Forbidden, InvalidDocument, Missing, Problem, Refusal
from worlds.models import Origin, Ref, Team
from worlds.names import name_and_version, require_name
from worlds.parsing.documents import UNSTORABLE
from worlds.runtime.access import viewing
from worlds.seeding.fields import suggestion

# Tasks that are made on demand, by a character that only their names hold. The families app adds its own.
MADE_TASKS: dict[str, Callable[[Team, str], Task]] = {}


@transaction.atomic
def load_task(
    team: Team,
    source: str,
    assets: dict[str, bytes] | None = None,
    *,
    name: str = "",
    origin: str = Origin.FILE,
    force: bool = False,
) -> Task:
    """Add a version, unless the latest is the same. Without `name`, the front matter's `id` is used."""
    if UNSTORABLE.search(source):
        raise Refusal("A task cannot hold a NUL character.")
    parsed = read_task(source, assets or {})
    name = require_name(name or parsed.front.id or "", "task")
    require_leave_to_run(team, parsed)
    _require_fitting_seed(team, parsed)
    Team.objects.select_for_update(no_key=True).get(pk=team.pk)  # One load at a time, for the numbering.
    versions = Task.objects.filter(team=team, name=name)
    last = versions.order_by("version").last()
    if last and not last.deleted:
        taken_over = origin == Origin.BUNDLED != last.origin
        if taken_over or (last.source, last.assets) == (source, encoded(assets or {})):
            return last
        if last.origin == Origin.ADMIN != origin and not force:
            raise Conflict(f"The task {name!r} was edited in the admin. Use --force to replace those edits.")
    versions.filter(latest=True).update(latest=False)
    version = last.version + 1 if last else 1
    return Task.objects.create(
        team=team, name=name, version=version, source=source, assets=encoded(assets or {}), origin=origin
    )


def delete_task(task: Task) -> None:
    """All its versions. Grades keep theirs until they expire."""
    if task.origin == Origin.FAMILY:
        raise Refusal("An instance of a family is removed by itself, once it is no longer in use.")
    Task.objects.filter(team_id=task.team_id, name=task.name).update(latest=False, deleted=True)


def remove_deleted_tasks() -> None:
    Task.objects.filter(~Exists(Grade.objects.filter(task=OuterRef("pk"))), deleted=True).delete()


def listed_tasks(team: Team) -> QuerySet[Task]:
    return Task.objects.filter(team=team, latest=True).defer("source", "assets")


def access_task(team: Team, reference: str) -> Task:
    """`NAME` for the latest version, or `NAME@VERSION`."""
    for mark, make in MADE_TASKS.items():
        if mark in reference:
            return make(team, reference)
    if wanted := name_and_version(reference):
        name, version = wanted
        which, values = ("latest", []) if version is None else ("version = %s::bigint", [version])
        names = tuple(column for column in statements.names_of(Task) if column not in ("source", "assets"))
        sql = (
            f"SELECT {statements.columns(Task, names=names)} FROM graders_task "
            f"WHERE team_id = %s AND name = %s AND NOT deleted AND {which}"
        )
        for row in statements.run(sql, team.id, name, *values):
            return statements.instance(Task, row, names)
    raise Missing(f"There is no task {reference!r}.")


def successor_of(task: Task) -> str:
    """What a run is regraded by. Another version of an instance is about another world."""
    return str(task) if task.origin == Origin.FAMILY else task.name


@lru_cache(maxsize=256)
def task_setup(task_id: int) -> TaskSetup:
    task = statements.get(Task, task_id)
    return read_setup(task.source, decoded(task.assets))


@lru_cache(maxsize=256)
def task_file(task_id: int) -> TaskFile:
    task = Task.objects.get(pk=task_id)
    return read_task(task.source, decoded(task.assets))


def require_leave_to_run(team: Team, task: TaskFile) -> None:
    if task.runs_code and not team.may_run_code:
        raise Forbidden(
            f"This task holds Python graders, and the team {team.name!r} may not run code. "
            f"An operator can allow it: worlds team allow-code {team.name}"
        )


def _require_fitting_seed(team: Team, task: TaskFile) -> None:
    try:
        version = seeds.access_version(team, task.front.seed)
    except Missing as error:
        raise InvalidDocument("The task", [Problem("seed", f"{error} Load it first.")]) from None
    with viewing(seeds.snapshot_of(version)):
        kinds = dict(Ref.objects.values_list("key", "kind"))
        secrets = [secret.key for secret in Secret.objects.all()]
    problems = [
        Problem(place, f"The seed {version} has no secret {name!r}.{suggestion(name, secrets)}")
        for name, place in task.facts.secrets
        if name not in secrets
    ]
    for name, kind, place in task.refs:
        if name not in kinds:
            problems.append(
                Problem(place, f"The seed {version} has no ref {name!r}.{suggestion(name, kinds)}")
            )
        elif kind and kind != kinds[name]:
            problems.append(Problem(place, f"The ref {name!r} is a {kinds[name]}, and not a {kind}."))
    if problems:
        raise InvalidDocument("The task", problems)
