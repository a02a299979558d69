"""Every speed target, each against the empty view E as measured just before it."""

import json
import random
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from benchmarks import seeds, workloads
from benchmarks.load import CONNECTIONS, Request, Speed, drive
from benchmarks.service import Connection, Service, WrongAnswer
from benchmarks.workloads import Work

EMPTY = [Request("GET", "/healthz", "", "ok")]
BUSY_WORLDS = 200
CHANGES = 50
ROUNDS = 5
# Each with the smallest mailbox that it works on. A search for a common word expects a full page.
MAIL_READS: dict[str, tuple[Work, int]] = {
    "messages.get": (workloads.get_message, 0),
    "messages.list": (workloads.list_messages, 0),
    "search, rare word": (workloads.search_rare_word, 0),
    "search, common word": (workloads.search_common_word, 1000),
}


@dataclass(frozen=True)
class Figure:
    work: str
    size: int
    value: float
    unit: str
    empty: float | None = None  # E's, in the same unit.

    @property
    def ratio(self) -> float:
        return self.value / (self.empty or 1)


Measure = Callable[[], Figure]


@dataclass
class Benchmark:
    service: Service
    sizes: list[int]
    idle_worlds: int
    others: int  # Events in the calendar, and files in the drive.
    seconds: int

    @property
    def _connection(self) -> Connection:
        """A new one each time: the server closes one that has sat idle through a few rows."""
        return Connection(self.service)

    def run(self) -> Iterator[Figure]:
        yield from self._idle()
        for size in self.sizes:
            yield self._load(size)
        self._connection.control("POST", "seeds?name=calendar", seeds.calendar(self.others))
        self._connection.control("POST", "seeds?name=drive", seeds.drive(self.others))
        # What a load leaves for Postgres to do later would otherwise land on whichever row came next.
        self.service.query("VACUUM ANALYZE")
        self.service.query("CHECKPOINT")
        changed = {size: self._changed_worlds(size) for size in self.sizes}
        yield from _middles(self._provision(size) for size in self.sizes)
        for work in ("diff", "fork", "reset"):  # A reset undoes the changes, so it comes last.
            yield from _middles(self._lifecycle(work, size, worlds) for size, worlds in changed.items())
        for work, (read, smallest) in MAIL_READS.items():
            sizes = [size for size in self.sizes if size >= smallest]
            yield from _middles(self._mix(work, f"mail-{n}", n, read, workloads.star_message) for n in sizes)
        by_tool, port = (workloads.search_by_tool, workloads.mark_by_tool), self.service.port + 1
        yield from _middles(
            self._mix("MCP search_emails", f"mail-{size}", size, *by_tool, port=port) for size in self.sizes
        )
        events = self._mix("events.list", "calendar", self.others, workloads.list_month, workloads.add_event)
        files = self._mix("files.list", "drive", self.others, workloads.query_files, workloads.describe_file)
        yield from _middles([events, files, self._episodes])

    def _idle(self) -> Iterator[Figure]:
        """These worlds stay, so every later row is measured among them."""
        [world] = self._worlds("q3-planning", 1)
        reset = Request("POST", f"/api/v1/worlds/{world['id']}/reset", self.service.key, "token")
        drive(self.service.port, [reset], self.seconds)  # So that the server has its threads and connections.
        self.service.query("VACUUM FULL worlds_world, worlds_layer")
        disk, memory = self.service.database_bytes(), self.service.memory("web")
        self._worlds("q3-planning", self.idle_worlds)
        each = (self.service.database_bytes() - disk) / self.idle_worlds
        yield Figure("database per idle world", self.idle_worlds, each / 1000, "kB")
        yield Figure(
            "memory of the web server", self.idle_worlds, self.service.memory("web") / 1e6, "MB", memory / 1e6
        )

    def _load(self, size: int) -> Figure:
        source, empty = json.dumps(seeds.mailbox(size)).encode(), self._empty()
        started = time.perf_counter()
        self._connection.control("POST", f"seeds?name=mail-{size}", source)
        return Figure("seed loading", size, size / (time.perf_counter() - started), "/s", empty.per_second)

    def _changed_worlds(self, size: int) -> list[str]:
        worlds = self._worlds(f"mail-{size}", 20)
        for world in worlds:
            starring = {"ids": [seeds.message_id(n) for n in range(CHANGES)], "addLabelIds": ["STARRED"]}
            self._connection.call("POST", f"{workloads.MESSAGES}/batchModify", world["token"], starring)
            if len(self._connection.control("GET", f"worlds/{world['id']}/diff")["changed"]) != CHANGES:
                raise WrongAnswer(f"The diff of {world['id']} does not have {CHANGES} changes.")
        return [world["id"] for world in worlds]

    def _provision(self, size: int) -> Measure:
        seed = f"mail-{size}"
        request = Request("POST", "/api/v1/worlds", self.service.key, seed, {"seed": seed})
        return partial(self._latency, "provision", size, [request])

    def _lifecycle(self, work: str, size: int, worlds: list[str]) -> Measure:
        verb, wanted = ("GET", "STARRED") if work == "diff" else ("POST", f"mail-{size}")
        requests = [Request(verb, f"/api/v1/worlds/{id}/{work}", self.service.key, wanted) for id in worlds]
        return partial(self._latency, work, size, requests)

    def _latency(self, work: str, size: int, requests: list[Request]) -> Figure:
        empty, speed = self._empty(1), drive(self.service.port, requests, self.seconds, 1)
        return Figure(work, size, speed.median_ms, "ms", empty.median_ms)

    def _mix(self, work: str, seed: str, size: int, read: Work, write: Work, port: int = 0) -> Measure:
        tokens, chance = [world["token"] for world in self._worlds(seed, BUSY_WORLDS)], random.Random(0)

        def measure() -> Figure:
            requests, empty = workloads.mixed(read, write, chance, tokens, size), self._empty()
            # A tool's search of a large mailbox outlasts a short round.
            speed = drive(
                port or self.service.port, requests, self.seconds * (5 if port and size > 10_000 else 1)
            )
            return Figure(work, size, speed.per_second, "/s", empty.per_second)

        return measure

    def _episodes(self) -> Figure:
        def play(_: int) -> int:
            connection, count = Connection(self.service), 0
            while time.perf_counter() < started + 2 * self.seconds:
                workloads.episode(connection)
                count += 1
            return count

        workloads.episode(self._connection)
        empty, started = self._empty(), time.perf_counter()
        with ThreadPoolExecutor(CONNECTIONS) as pool:
            played = sum(pool.map(play, range(CONNECTIONS)))
        return Figure("episode", 0, played / (time.perf_counter() - started), "/s", empty.per_second)

    def _empty(self, connections: int = CONNECTIONS) -> Speed:
        return drive(self.service.port, EMPTY, max(self.seconds // 2, 1), connections)

    def _worlds(self, seed: str, count: int) -> list[dict[str, str]]:
        def provision(first: int) -> list[dict[str, str]]:
            connection = Connection(self.service)
            return [connection.control("POST", "worlds", {"seed": seed}) for _ in range(first, count, 4)]

        with ThreadPoolExecutor(4) as pool:
            return [world for share in pool.map(provision, range(4)) for world in share]


def _middles(measures: Iterable[Measure]) -> Iterator[Figure]:
    """A shared machine's speed drifts within seconds, so rows that are compared take turns, several times."""
    ready = list(measures)
    for figures in zip(*[[measure() for measure in ready] for _ in range(ROUNDS)], strict=True):
        yield sorted(figures, key=lambda figure: figure.ratio)[ROUNDS // 2]
