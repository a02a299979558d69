"""Writes a seed document into a new frozen layer."""

from datetime import datetime, timedelta
from functools import partial

from django.db import transaction
from django.utils import timezone

from worlds.db import statements, tables
from worlds.models import ClockMode, Layer, Snapshot
from worlds.scope import ActiveWorld, Rules, WorldSettings, activate
from worlds.seeding.building import populate
from worlds.seeding.schema import SeedDocument

LARGE_SEED = 2000  # Rows.


def write_snapshot(
    team_id: int,
    document: SeedDocument,
    *,
    name: str,
    salt: str,
    now: datetime,
    follows_real_time: bool = False,
    base: Snapshot | None = None,
) -> tuple[Snapshot, bool]:
    """In the caller's transaction. Also says whether any row depends on `now`."""
    started = timezone.now()
    layer = Layer(parent_id=base.top_id if base else None)
    statements.insert([layer])
    world = ActiveWorld(
        team_id,
        [*(base.chain if base else ()), layer.id],
        _settings(document, salt, base),
        now,
        counter=base.counter if base else 0,
        next_timer_at=base.next_timer_at if base else None,
        writable=True,
        seeding=True,
        top_id=layer.id,
        top_models=[],
        extending=base is not None,
    )
    with activate(world):
        populate(document)
    layer.frozen, layer.held_models = True, world.top_models
    statements.update(layer, ["frozen", "held_models"])
    usual_clock = ClockMode.LIVE if follows_real_time else ClockMode.STEPPED
    snapshot = Snapshot(
        team_id=team_id,
        seed=name,
        top=layer,
        chain=world.chain,
        clock=document.clock or (base.clock if base and document.now is None else usual_clock),
        now=now,
        offset=timedelta() if follows_real_time else None,
        counter=world.counter,
        next_timer_at=world.next_timer_at,
        settings=world.settings,
    )
    statements.insert([snapshot])
    if base is None and world.counter > LARGE_SEED:
        transaction.on_commit(partial(tables.analyze_grown, started))
    return snapshot, world.clock_was_read


def _settings(document: SeedDocument, salt: str, base: Snapshot | None) -> WorldSettings:
    rules = Rules(closed_world=document.rules.closed_world, local_delivery=document.rules.local_delivery)
    if document.rules.strict_requests:
        rules["strict_requests"] = True
    if base is None:
        return WorldSettings(timezone=document.timezone, rules=rules, salt=salt)
    settings: WorldSettings = base.settings | {"salt": salt}
    settings["rules"] = base.settings["rules"] | document.rules.model_dump(exclude_unset=True)
    if "timezone" in document.model_fields_set:
        settings["timezone"] = document.timezone
    return settings
