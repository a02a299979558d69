"""Whether families hold up, and what they cost. Run: python -m benchmarks.families [proof|costs|size]"""

import json
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from statistics import mean, median

import click

from benchmarks.blind import Recorder, replay
from benchmarks.service import Connection, milliseconds, running
from companies import Plan, generate
from families import Family, Level, Office
from families.builtin import FAMILIES
from families.names import COMPANIES_IN_A_SPLIT, SPLITS
from workspace_worlds import Client
from workspace_worlds.client.control import World

MOST_BLIND_PASSES, MOST_PROVISIONS, MOST_LOAD_RATIO, MOST_GROWTH = 0.05, 30, 2, 1.2


@dataclass(frozen=True)
class Proof:
    name: str
    idle: float
    reference: float
    blind: float | None  # None for the first, which has nothing to repeat.
    calls: int


def prove(client: Client, family: Family, level: str, split: str, count: int) -> Iterator[Proof]:
    previous = None
    for number in range(count):
        instance = family.instance(level, split, number)
        with client.world(instance.name) as world, Recorder(*_access(world)) as recorder:
            idle = world.grade()["score"]
            instance.reference(recorder)
            reference, blind = world.grade()["score"], None
        if previous:
            with client.world(instance.name) as world, Office(*_access(world)) as office:
                replay(previous, recorder, office)
                blind = world.grade()["score"]
        yield Proof(instance.name, idle, reference, blind, recorder.calls)
        previous = recorder


def _access(world: World) -> tuple[str, str, str]:
    return world.details["api_url"], world.token, world.details["now"]


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("names", nargs=-1, type=click.Choice(list(FAMILIES)))
@click.option("--count", default=50, help="Instances of each family, level and split.")
def proof(names: tuple[str, ...], count: int) -> None:
    """The reference scores 1, idling scores 0, and another instance's writes hardly ever pass."""
    print("| Family | Level | Reference 1 | Idle 0 | Blind passes | Blind mean | Calls |")
    print("|---|---|--:|--:|--:|--:|--:|")
    holds = True
    with running() as service:
        client = Client(f"http://127.0.0.1:{service.port}", service.key)
        for name, level in product(names or FAMILIES, Level):
            proofs = [one for split in SPLITS for one in prove(client, FAMILIES[name], level, split, count)]
            blind = [one.blind for one in proofs if one.blind is not None]
            failed = [one.name for one in proofs if (one.reference, one.idle) != (1, 0)]
            holds &= not failed and blind.count(1) < MOST_BLIND_PASSES * len(blind)
            counts = [
                sum(one.reference == 1 for one in proofs),
                sum(one.idle == 0 for one in proofs),
                blind.count(1),
            ]
            cells = [name, level, *counts, f"{mean(blind):.2f}", round(median(one.calls for one in proofs))]
            print("|", " | ".join(map(str, cells)), "|", *failed, flush=True)
    sys.exit(not holds)


@main.command()
def costs() -> None:
    """Loading a company, and the first world of an instance."""
    with running() as service, tempfile.TemporaryDirectory() as folder:
        client, path = Client(f"http://127.0.0.1:{service.port}", service.key), Path(folder) / "seed.json"

        def load(name: str, make: Callable[[], object]) -> None:
            path.write_text(json.dumps(make()))
            client.load_seed(name, path)

        mails = sum(len(user.get("mail", ())) for user in generate(Plan(100, 12, 0))[1]["users"])
        rounds = [
            (
                milliseconds(partial(load, f"company-{seed}", partial(_company, seed))),
                milliseconds(partial(load, f"plain-{seed}", partial(_plain_mails, mails, seed))),
            )
            for seed in range(3)
        ]
        company, plain = map(median, zip(*rounds, strict=True))
        print(f"100 people, 12 months, {mails:,} mails: {company / 1000:.1f} s.")
        print(f"As many plain mails: {plain / 1000:.1f} s.")
        worst = _first_worlds(Connection(service))
    sys.exit(company > MOST_LOAD_RATIO * plain or worst > MOST_PROVISIONS)


def _company(seed: int) -> object:
    return generate(Plan(100, 12, seed))[1]


def _plain_mails(count: int, seed: int) -> object:
    mails = [
        {
            "from": f"sender{n % 50}@example.net",
            "subject": f"Note {seed} {n}",
            "body": f"Line {seed} {n}. " * 25,
        }
        for n in range(count)
    ]
    return {"now": "2026-04-07T12:00:00Z", "users": [{"email": "sam@example.com", "mail": mails}]}


def _first_worlds(connection: Connection) -> float:
    """Prints the table, and gives its worst ratio. Ordinary provisions are timed in between.

    Means count, since now and then a first world indexes the words of those before it.
    """

    def provision(**body: str) -> float:
        return milliseconds(partial(connection.control, "POST", "worlds", body))

    print("| First world, in ordinary provisions | easy | medium | hard |\n|---|--:|--:|--:|")
    ratios: list[float] = []
    ordinary = []
    for name in FAMILIES:
        for level in Level:
            numbers = range(0, 21 * COMPANIES_IN_A_SPLIT, COMPANIES_IN_A_SPLIT)  # All of one company.
            pairs = [
                (provision(task=f"{name}:{level}:train:{n}"), provision(task="q3-planning")) for n in numbers
            ]
            firsts, usuals = zip(*pairs[1:], strict=True)
            ratios.append(mean(firsts) / mean(usuals))
            ordinary.append(mean(usuals))
        print("|", " | ".join([name, *(f"{ratio:.0f}" for ratio in ratios[-3:])]), "|")
    print(f"An ordinary provision: {median(ordinary):.1f} ms. The median ratio: {median(ratios):.0f}.")
    return max(ratios)


@main.command()
@click.option("--count", default=20_000)
def size(count: int) -> None:
    """The database's size as worlds of ever new instances come and go."""
    names, sizes = list(FAMILIES), []
    with running(WORLDS_CLEAN_UP_INTERVAL="10", WORLDS_CONTENT_GRACE="30") as service:
        connection = Connection(service)
        for number in range(count):
            name = f"{names[number % len(names)]}:easy:train:{number}"
            world = connection.control("POST", "worlds", {"task": name})
            connection.control("DELETE", f"worlds/{world['id']}")
            if (number + 1) % (count // 10) == 0:
                sizes.append(service.database_bytes())
                print(f"{number + 1:,} instances: {sizes[-1] / 1e6:.0f} MB", flush=True)
    sys.exit(sizes[-1] > MOST_GROWTH * sizes[len(sizes) // 2 - 1])


if __name__ == "__main__":
    main()
