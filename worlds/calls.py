"""An agent's call: run in its world, and logged whatever comes of it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.db import OperationalError, connection
from django.db.models import QuerySet

from worlds import access, clock, tokens
from worlds.documents import UNSTORABLE
from worlds.errors import BadToken, Missing, Refusal
from worlds.models import Call, ClockMode, Snapshot, State, World
from worlds.scope import Touch, current_world
from worlds.tokens import Grant

MAX_LOGGED_TEXT = 10_000

# The key-share lock does not wait for writes, only for a fork or a reset: the entry then lands in the
# new top layer, never in a frozen one. An entry from before a reset is dropped with its episode.
_INSERT = """
    INSERT INTO worlds_call (layer_id, method, params, body, status, "user", at, touched)
    SELECT top_id, %s, %s, %s, %s, %s, %s, %s FROM worlds_world WHERE id = %s AND episode = %s FOR KEY SHARE
"""


@dataclass
class Entry:
    """What the log will say. Whoever runs the call may correct it on the way."""

    method: str
    params: dict[str, Any] = field(default_factory=dict)
    body: Any = None
    status: int = 200


@contextmanager
def agent_call(grant: Grant, entry: Entry, *, writes: bool) -> Iterator[None]:
    """A write commits together with its entry. A refused call is rolled back, then logged."""
    world: World | None = None
    try:
        with (access.writing if writes else access.reading)(grant.world_id) as opened:
            tokens.require_current(grant, opened)
            world, active = opened, current_world()
            yield
            if writes:
                _log(world, grant, entry, active.time, active.touched)
    except OperationalError:
        raise
    except Exception as error:
        if world is None:
            if isinstance(error, Missing):
                raise BadToken("This token's world no longer exists.") from None
            raise
        entry.status = error.status if isinstance(error, Refusal) else 500
        undone_step = clock.STEP if writes and world.clock == ClockMode.STEPPED else timedelta()
        _log(world, grant, entry, active.time - undone_step, [])
        raise
    if not writes:
        _log(world, grant, entry, active.time, active.touched)


def calls_since(baseline: Snapshot, state: State) -> QuerySet[Call]:
    return Call.objects.filter(layer_id__in=state.chain[len(baseline.chain) :])


def _log(world: World, grant: Grant, entry: Entry, at: datetime, touched: list[Touch]) -> None:
    params, objects = json.dumps(_storable(entry.params)), json.dumps(touched)
    body = None if entry.body is None else json.dumps(_storable(entry.body))
    row = [_storable(entry.method), params, body, entry.status, grant.user, at, objects]
    with connection.cursor() as cursor:
        cursor.execute(_INSERT, [*row, world.id, world.episode])


def _storable(value: Any) -> Any:
    """Postgres keeps no NUL or lone surrogate, and a log has no use for a whole attachment."""
    if isinstance(value, str):
        text = value if len(value) <= MAX_LOGGED_TEXT else value[:MAX_LOGGED_TEXT] + "…"
        return UNSTORABLE.sub("\ufffd", text)
    if isinstance(value, dict):
        return {_storable(name): _storable(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_storable(item) for item in value]
    return value
