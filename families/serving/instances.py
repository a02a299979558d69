"""An instance's task is a row like any other, made when its name is first used."""

import json
from contextlib import suppress
from datetime import timedelta
from functools import lru_cache
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from families.builtin import FAMILIES
from families.family import Instance
from families.models import StoredInstance
from families.names import BadName, InstanceName, unknown
from graders.actions.tasks import require_leave_to_run
from graders.models import Task
from graders.taskfile import read_task
from worlds.db import statements
from worlds.errors import Missing, Refusal
from worlds.models import Origin, Team
from worlds.parsing.documents import UNSTORABLE
from worlds.seeding.schema import validate

# A use is recorded this often at most. Clean-up leaves alone whatever was used in three times as long.
TOUCH_INTERVAL = timedelta(seconds=10)

_TASK_FIELDS = ("id", "team_id", "name", "version", "origin", "created_at")
_STORED = f"""
    SELECT {statements.columns(Task, "task", _TASK_FIELDS)}, used_at
    FROM graders_task task JOIN families_storedinstance ON task_id = task.id
    WHERE team_id = %s AND name = %s ORDER BY version DESC
"""


def access_instance(team: Team, reference: str) -> Task:
    """`NAME` or `NAME@VERSION`."""
    text, pinned, version = reference.partition("@")
    name = _parsed(text, Missing)
    family = FAMILIES.get(name.family)
    wanted = version if pinned else str(family.version) if family else ""
    if task := _stored(team, name, wanted):
        return task
    if family and wanted == str(family.version):
        with suppress(IntegrityError):  # Another request stored it meanwhile.
            return _store(team, name, family.version, made(name).source, planted="")
        return access_instance(team, reference)
    if family:
        raise Missing(
            f"The family {family.name} is at version {family.version}, and cannot make {reference}."
        )
    problem = unknown("family", name.family, sorted(FAMILIES))
    raise Missing(f"{problem} An instance of a family of your own must be posted first.")


def store_own(team: Team, text: str, version: int, planted: dict[str, Any], source: str) -> Task:
    """It takes its family's version, or the next free one if the family changed and kept its number."""
    name = _parsed(text, Refusal)
    if name.family in FAMILIES:
        raise Refusal(f"{name.family} is a family that comes with the service. Give yours another name.")
    if UNSTORABLE.search(source):
        raise Refusal("A task cannot hold a NUL character.")
    require_leave_to_run(team, read_task(source, {}))
    planted = planted | {"extends": "company"}
    validate(planted)
    stored = json.dumps(planted)
    while True:
        last = (
            Task.objects.filter(team=team, name=str(name))
            .select_related("instance")
            .order_by("version")
            .last()
        )
        if last and (last.source, last.instance.planted) == (source, stored):
            return access_instance(team, str(last))
        with suppress(IntegrityError):
            return _store(team, name, max(version, last.version + 1 if last else 1), source, stored)


def planted_of(instance: StoredInstance, task: Task) -> dict[str, Any]:
    if instance.planted:
        return dict(json.loads(instance.planted))
    name = InstanceName.parse(task.name)
    if name.family not in FAMILIES or FAMILIES[name.family].version != task.version:
        raise Missing(f"{task} can still be regraded, but its family has changed and no longer makes it.")
    return made(name).planted


@lru_cache(maxsize=16)
def made(name: InstanceName) -> Instance:
    """Cached, since a first provision needs it for the task and again for the world."""
    return FAMILIES[name.family].instance(name.level, name.split, name.number)


def _parsed(text: str, refusal: type[Refusal]) -> InstanceName:
    try:
        return InstanceName.parse(text)
    except BadName as error:
        raise refusal(str(error)) from None


def _stored(team: Team, name: InstanceName, version: str) -> Task | None:
    for *row, used_at in statements.run(_STORED, team.id, str(name)):
        task = statements.instance(Task, row, _TASK_FIELDS)
        if version not in ("", str(task.version)):
            continue
        now = timezone.now()
        if now - used_at < TOUCH_INTERVAL or StoredInstance.objects.filter(pk=task.pk).update(used_at=now):
            return task
    return None


@transaction.atomic
def _store(team: Team, name: InstanceName, version: int, source: str, planted: str) -> Task:
    """It is never `latest`, so no list of tasks shows it."""
    task = Task(team=team, name=str(name), version=version, source=source, origin=Origin.FAMILY, latest=False)
    statements.insert([task])
    statements.insert([StoredInstance(task=task, planted=planted, used_at=timezone.now())])
    return task
