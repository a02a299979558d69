"""The episodes that are played over HTTP, where no connection holds them."""

import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from email_triage.env import EmailTriageEnv
from email_triage.server.protocol import Refusal


@dataclass
class Episodes:
    """When it is full, finished episodes make room, and then idle ones. One in play is never dropped."""

    capacity: int = 10_000
    idle_seconds: float = 3600
    clock: Callable[[], float] = time.monotonic
    _by_last_use: OrderedDict[str, tuple[EmailTriageEnv, float]] = field(default_factory=OrderedDict)
    _finished: OrderedDict[str, None] = field(default_factory=OrderedDict)

    def add(self, id: str, env: EmailTriageEnv) -> None:
        if id not in self._by_last_use and len(self._by_last_use) >= self.capacity:
            del self._by_last_use[self._spare()]
        self._finished.pop(id, None)
        self._touch(id, env)

    def get(self, id: Any) -> EmailTriageEnv:
        if not isinstance(id, str):
            raise Refusal("SESSION_ERROR", "Send the `episode_id` that /reset answered with.", 422)
        if id not in self._by_last_use:
            raise Refusal("SESSION_ERROR", f"There is no episode {id[:255]!r}. Reset to start one.", 404)
        env, _ = self._by_last_use[id]
        self._touch(id, env)
        return env

    def finish(self, id: str) -> None:
        self._finished[id] = None

    def _touch(self, id: str, env: EmailTriageEnv) -> None:
        self._by_last_use[id] = env, self.clock()
        self._by_last_use.move_to_end(id)

    def _spare(self) -> str:
        if self._finished:
            return self._finished.popitem(last=False)[0]
        id, (_, used) = next(iter(self._by_last_use.items()))
        if self.clock() - used < self.idle_seconds:
            raise Refusal("CAPACITY_REACHED", f"{self.capacity} episodes are in play. Finish one first.", 503)
        return id
