"""What really changed since a baseline. It compares values, so a change that was undone is none."""

from collections import defaultdict
from typing import Any, NotRequired, TypedDict

from django.db import connection

from worlds.access import viewing
from worlds.kinds import KINDS, Item, Kind
from worlds.models import Snapshot, State


class Change(TypedDict):
    kind: str
    id: str
    user: str
    before: NotRequired[dict[str, Any]]
    after: NotRequired[dict[str, Any]]


class Diff(TypedDict):
    added: list[Change]
    changed: list[Change]
    removed: list[Change]


def diff_since(baseline: Snapshot, state: State) -> Diff:
    diff = Diff(added=[], changed=[], removed=[])
    written = _written_keys(state.chain[len(baseline.chain) :])
    for name, kind in sorted(KINDS.items()):
        if not (keys := written.get(kind.model._meta.label_lower)):
            continue
        before, after = _items(baseline, kind, keys), _items(state, kind, keys)
        for identity, new in after.items():
            old = before.pop(identity, None)
            if old is None:
                diff["added"].append(Change(kind=name, id=new.id, user=new.user, after=new.shape))
            elif changed_fields(kind, old.shape, new.shape):
                diff["changed"].append(
                    Change(kind=name, id=new.id, user=new.user, before=old.shape, after=new.shape)
                )
        diff["removed"] += [
            Change(kind=name, id=old.id, user=old.user, before=old.shape) for old in before.values()
        ]
    return diff


def changed_fields(kind: Kind[Any], before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    names = (before.keys() | after.keys()) - kind.bookkeeping
    return sorted(name for name in names if before.get(name) != after.get(name))


def _items(state: State, kind: Kind[Any], keys: list[str]) -> dict[tuple[str, str], Item]:
    with viewing(state):
        return {(item.user, item.id): item for item in kind.items(keys)}


def _written_keys(layers: list[int]) -> dict[str, list[str]]:
    """The keys that these layers add, change or hide, by model. Nothing below them is read."""
    tables = {kind.model._meta.label_lower: kind.model._meta.db_table for kind in KINDS.values()}
    selects = ["SELECT kind, key FROM worlds_shadow WHERE layer_id = ANY(%(layers)s::bigint[])"] + [
        f"SELECT '{label}', key FROM \"{table}\" WHERE layer_id = ANY(%(layers)s::bigint[])"
        for label, table in tables.items()
    ]
    written = defaultdict(list)
    with connection.cursor() as cursor:
        cursor.execute(" UNION ".join(selects), {"layers": layers})
        for label, key in cursor:
            written[label].append(key)
    return written
