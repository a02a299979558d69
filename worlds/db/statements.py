"""Statements that Python builds once and Postgres plans once.

The ORM takes several times longer to build a simple query than Postgres takes to run it, and planning
it takes as long again. So the queries that every call makes go through here.
"""

import threading
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any, TypeVar

import psycopg
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections, models
from django.db.models.base import ModelState
from django.dispatch import Signal
from pydantic_core import to_json

from worlds.db.connections import is_pooled
from worlds.db.driver import Row as Row
from worlds.db.driver import Session

M = TypeVar("M", bound=models.Model)

reconnected = Signal()  # Sent when a thread has had to replace its connection.

_thread = threading.local()


def run(sql: str, *values: Any, prepared: bool = True) -> list[Row]:
    """Once `prepared`, one plan serves all values, so `sql` must not need them to find its index."""
    session: Session | None = getattr(_thread, "session", None)
    if session is None or session.connection is not _thread.database.connection:
        session = _open_session()
    database = _thread.database
    database.validate_no_broken_transaction()
    if database.queries_logged:
        database.queries_log.append({"sql": sql, "time": "0"})
    try:
        return session.run(sql, values) if prepared else session.run_unprepared(sql, values)
    except psycopg.Error:
        with database.wrap_database_errors:
            raise


def array(numbers: Iterable[int]) -> str:
    """A value for `%s::bigint[]`. psycopg is slow to work out the type of a list."""
    return f"{{{','.join(map(str, numbers))}}}"


@cache
def names_of(model: type[models.Model]) -> tuple[str, ...]:
    return tuple(field.attname for field in model._meta.concrete_fields)


@cache
def columns(model: type[models.Model], alias: str = "", names: tuple[str, ...] = ()) -> str:
    return ", ".join(f'"{alias or model._meta.db_table}"."{name}"' for name in names or names_of(model))


def instance(model: type[M], row: Sequence[Any], names: tuple[str, ...] = ()) -> M:
    """As unpickling makes one. The fields that are not among `names` are deferred."""
    made = model.__new__(model)
    made.__dict__.update(zip(names or names_of(model), row, strict=True))
    made._state = ModelState()
    made._state.adding, made._state.db = False, DEFAULT_DB_ALIAS
    return made


def select(model: type[M], rest: str, *values: Any) -> list[M]:
    """`rest` is all that follows the table's name."""
    rows = run(f'SELECT {columns(model)} FROM "{model._meta.db_table}" {rest}', *values)
    return [instance(model, row) for row in rows]


def get(model: type[M], key: Any) -> M:
    [found] = select(model, f'WHERE "{model._meta.pk.column}" = %s', key)
    return found


def insert(objects: Sequence[M], rest: str = "", *values: Any, before: str = "") -> bool:
    """Insert any number in one statement, and say whether all went in. `rest` may hold WHERE and ON CONFLICT.

    The rows travel as one JSON value, which `before`, a WITH clause, and `rest` can read as `new`.
    """
    if not objects:
        return True
    model = type(objects[0])
    names, stamped = _inserted_fields(model)
    for one in objects:
        for field in stamped:
            field.pre_save(one, True)
    keys = run(
        _insert_sql(model, before, rest), to_json([_row(one, names) for one in objects]).decode(), *values
    )
    if len(keys) < len(objects):
        return False
    key_name = model._meta.pk.attname
    for one, (key,) in zip(objects, keys, strict=True):
        setattr(one, key_name, key)
        one._state.adding, one._state.db = False, DEFAULT_DB_ALIAS
    return True


def update(one: models.Model, fields: Iterable[str]) -> None:
    sql, names = _update_sql(type(one), tuple(fields))
    if not run(sql, to_json(_row(one, names)).decode(), one.pk):
        raise DatabaseError(f"{one} was deleted before it was saved.")


@cache
def _insert_sql(model: type[models.Model], before: str, rest: str) -> str:
    table, listed = model._meta.db_table, ", ".join(f'"{name}"' for name in _inserted_fields(model)[0])
    return (
        f'WITH new AS (SELECT * FROM json_populate_recordset(NULL::"{table}", %s)){before} '
        f'INSERT INTO "{table}" ({listed}) SELECT {listed} FROM new {rest} '
        f'RETURNING "{model._meta.pk.column}"'
    )


@cache
def _update_sql(model: type[models.Model], fields: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    meta = model._meta
    names = tuple(meta.get_field(name).attname for name in fields)  # type: ignore[union-attr]
    assignments = ", ".join(f'"{name}" = new."{name}"' for name in names)
    sql = (
        f'UPDATE "{meta.db_table}" old SET {assignments} '
        f'FROM json_populate_record(NULL::"{meta.db_table}", %s) new '
        f'WHERE old."{meta.pk.column}" = %s RETURNING 1'
    )
    return sql, names


def _row(one: models.Model, names: tuple[str, ...]) -> dict[str, Any]:
    row = {name: getattr(one, name) for name in names}
    for name in _time_fields(type(one), names):
        if isinstance(value := row[name], datetime):
            row[name] = value.astimezone(UTC)  # An old local offset has seconds, which JSON would lose.
        elif isinstance(value, timedelta):
            row[name] = f"{value // timedelta(microseconds=1)} microseconds"
    return row


@cache
def _time_fields(model: type[models.Model], names: tuple[str, ...]) -> list[str]:
    kinds = (models.DateTimeField, models.DurationField)
    return [
        field.attname
        for field in model._meta.concrete_fields
        if isinstance(field, kinds) and field.attname in names
    ]


@cache
def _inserted_fields(model: type[models.Model]) -> tuple[tuple[str, ...], list[Any]]:
    fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
    stamped = [field for field in fields if getattr(field, "auto_now_add", False)]
    return tuple(field.attname for field in fields), stamped


def _open_session() -> Session:
    """Finding a thread's connection through Django takes a tenth as long as a statement."""
    if hasattr(_thread, "session"):
        reconnected.send(None)
    database = connections[DEFAULT_DB_ALIAS]
    database.ensure_connection()
    session = Session(database.connection, prepares=not is_pooled())
    _thread.database, _thread.session = database, session
    return session
