"""How a write to a record becomes rows and shadows in the top layer."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from django.db import models

from worlds.db import layers, statements
from worlds.db.visibility import visible_sql
from worlds.errors import DuplicateKey
from worlds.scope import current_world

if TYPE_CHECKING:
    from worlds.models.records import Record

BATCH = 1000


@cache
def stored_fields(model: type[models.Model]) -> "list[models.Field[Any, Any]]":
    """What a copy of a row into another layer takes along."""
    return [field for field in model._meta.concrete_fields if field.name not in ("id", "layer")]


def add(model: "type[Record]", records: "Sequence[Record]", *, shuffled: bool = False) -> None:
    """Give new records their place in the world, if their keys are free.

    They come last. `shuffled` ones are ordered by their keys' hashes, ahead of all unshuffled records.
    """
    world, seen = current_world(), set[str]()
    for record in records:
        if record.key in seen:
            raise _taken(model, record.key)
        seen.add(record.key)
        number = world.next_number()  # Taken either way, so that shuffling changes no later id.
        record.layer_id, record.serial = world.top, -_hash_of(record.key) if shuffled else number
    if records:
        layers.note_write(model)
    chain = layers.chain_of(model).array
    for batch in _batches(records):
        if not statements.insert(batch, _if_keys_are_free(model), chain, chain):
            raise _taken(model, model.objects.filter(key__in=[record.key for record in batch])[0].key)
    note(model, seen)


def change(model: "type[Record]", records: "Sequence[Record]", fields: Iterable[str] = ()) -> None:
    """Copy rows into the top layer; where a copy is already there, change only its `fields`."""
    top, meta = current_world().top, model._meta
    note(model, [record.key for record in records])
    for record in records:
        if deferred := record.get_deferred_fields():
            record.refresh_from_db(fields=list(deferred))
        record.layer_id = top
    if records:
        layers.note_write(model)
    hiding = (
        ", hidden AS (INSERT INTO worlds_shadow (layer_id, kind, key) "
        f"SELECT layer_id, '{meta.label_lower}', key FROM new ON CONFLICT DO NOTHING)"
    )
    changed: list[Any] = [meta.get_field(name) for name in fields] or stored_fields(model)
    assignments = ", ".join(f'"{field.column}" = EXCLUDED."{field.column}"' for field in changed)
    for batch in _batches(records):
        statements.insert(batch, f"ON CONFLICT (layer_id, key) DO UPDATE SET {assignments}", before=hiding)


def remove(model: "type[Record]", keys: list[str]) -> tuple[int, dict[str, int]]:
    top, meta = current_world().top, model._meta
    note(model, keys)
    sql = (
        f'WITH own AS (DELETE FROM "{meta.db_table}" WHERE layer_id = %s AND key = ANY(%s::text[])) '
        "INSERT INTO worlds_shadow (layer_id, kind, key) "
        f"SELECT %s, '{meta.label_lower}', unnest(%s::text[]) ON CONFLICT DO NOTHING"
    )
    if keys:
        layers.note_write(model)
        statements.run(sql, top, keys, top, keys)
    return len(keys), {meta.label: len(keys)}


def note(model: "type[Record]", keys: Iterable[str]) -> None:
    """For the journal."""
    world = current_world()
    if model.journaled and not world.seeding:
        world.written.setdefault(model._meta.label_lower, set()).update(keys)


@cache
def _if_keys_are_free(model: "type[Record]") -> str:
    """Each key is looked up by itself, whatever the planner believes about the layer's size."""
    return (
        f'WHERE NOT EXISTS (SELECT FROM new, LATERAL (SELECT FROM "{model._meta.db_table}" old '
        f'WHERE {visible_sql(model, "old")} AND old.key = new.key COLLATE "C" LIMIT 1) taken)'
    )


def _hash_of(key: str) -> int:
    return int.from_bytes(hashlib.md5(key.encode(), usedforsecurity=False).digest()[:6])


def _batches(records: "Sequence[Record]") -> "list[Sequence[Record]]":
    return [records[start : start + BATCH] for start in range(0, len(records), BATCH)]


def _taken(model: "type[Record]", key: str) -> DuplicateKey:
    return DuplicateKey(f"There is already a {model._meta.verbose_name} {key!r}.")
