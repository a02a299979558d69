"""An agent's call: run in its world, and logged whatever comes of it."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.db import OperationalError
from django.db.models import QuerySet

from worlds import access, clock, statements, tokens
from worlds.documents import storable
from worlds.errors import BadToken, Missing, Refusal
from worlds.models import Call, ClockMode, Snapshot, State, World
from worlds.scope import Touch, current_world
from worlds.times import rfc3339
from worlds.tokens import Grant

# Each API adds a function that lists its methods, so that a check cannot wait for one that is misspelt.
METHOD_NAMES: list[Callable[[], Iterable[str]]] = []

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
    user: str | None = None  # Whom the call acted as, if not the token's user.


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


def call_shape(call: Call) -> dict[str, Any]:
    """An entry as the control API and checks see it."""
    plain = {name: getattr(call, name) for name in ("method", "params", "body", "status", "user", "by")}
    return plain | {"at": rfc3339(call.at), "objects": call.touched}


def known_methods() -> set[str]:
    return {name for names in METHOD_NAMES for name in names()}


def _log(world: World, grant: Grant, entry: Entry, at: datetime, touched: list[Touch]) -> None:
    params, objects = json.dumps(storable(entry.params)), json.dumps(touched)
    body = None if entry.body is None else json.dumps(storable(entry.body))
    row = [storable(entry.method), params, body, entry.status, entry.user or grant.user, at, objects]
    statements.run(_INSERT, *row, world.id, world.episode)
