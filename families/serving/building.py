"""An instance's world is a small layer on its company. Each is built once, when it is first needed."""

import hashlib
from typing import Any

from django.conf import settings
from django.db import transaction

from companies import VERSION, Plan, generate
from families.family import company_name
from families.models import CompanyBuild, StoredInstance
from families.names import InstanceName
from families.serving.instances import planted_of
from graders.models import Task
from worlds.actions.building import write_snapshot
from worlds.db import statements
from worlds.models import Snapshot
from worlds.runtime import waiting
from worlds.seeding.schema import validate

_OF_INSTANCE = "WHERE id = (SELECT snapshot_id FROM families_storedinstance WHERE task_id = %s)"
_OF_COMPANY = "WHERE id = (SELECT snapshot_id FROM families_companybuild WHERE team_id = %s AND name = %s)"


def snapshot_of(task: Task) -> Snapshot:
    for snapshot in statements.select(Snapshot, _OF_INSTANCE, task.pk):
        return snapshot
    company = _company(task.team_id, InstanceName.parse(task.name).company)
    with transaction.atomic():
        [instance] = statements.select(StoredInstance, "WHERE task_id = %s FOR NO KEY UPDATE", task.pk)
        if instance.snapshot is None:  # Otherwise another request built it while this one waited.
            instance.snapshot = _write(task.team_id, str(task), planted_of(instance, task), company)
            statements.update(instance, ["snapshot"])
        return instance.snapshot


def _company(team_id: int, plan: Plan) -> Snapshot:
    name = f"{company_name(plan)}@{VERSION}"
    while not (built := statements.select(Snapshot, _OF_COMPANY, team_id, name)):
        if not _build_company(team_id, name, plan):
            waiting.wait_for(f"{team_id} {name}", _being_built, settings.BUILD_SECONDS)
    return built[0]


@transaction.atomic
def _build_company(team_id: int, name: str, plan: Plan) -> bool:
    """False if another request is building it."""
    lock = "SELECT pg_try_advisory_xact_lock(hashtextextended(%s, 0))"
    [(is_ours,)] = statements.run(lock, f"{team_id} {name}")
    if not is_ours:
        return False
    if not CompanyBuild.objects.filter(team_id=team_id, name=name).exists():
        snapshot = _write(team_id, name, generate(plan)[1])
        CompanyBuild.objects.create(team_id=team_id, name=name, snapshot=snapshot)
    return True


def _being_built(keys: list[str]) -> list[str]:
    sql = "SELECT pg_try_advisory_xact_lock_shared(hashtextextended(%s, 0))"
    return [key for key in keys if not statements.run(sql, key)[0][0]]


def _write(team_id: int, name: str, source: dict[str, Any], base: Snapshot | None = None) -> Snapshot:
    document = validate(source)
    now = base.now if base else document.start
    assert now is not None  # A generated company gives one.
    salt = hashlib.sha256(name.encode()).hexdigest()[:16]
    return write_snapshot(team_id, document, name=name, salt=salt, now=now, base=base)[0]
