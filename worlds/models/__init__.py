from worlds.models.chores import Chore
from worlds.models.content import Chunk, Content
from worlds.models.directory import Account, Group, Ref
from worlds.models.layers import Call, JournalEntry, JournalRow, Layer, Shadow
from worlds.models.records import (
    Record,
    layered_models,
    record_gin_index,
    record_index,
    record_models,
    record_text_index,
)
from worlds.models.seeds import BuildRequest, Draft, Origin, Seed, SeedBuild, SeedVersion
from worlds.models.teams import Member, Team, TeamKey
from worlds.models.timers import Timer
from worlds.models.worlds import ClockMode, Snapshot, State, World

__all__ = [
    "Account",
    "BuildRequest",
    "Call",
    "Chore",
    "Chunk",
    "ClockMode",
    "Content",
    "Draft",
    "Group",
    "JournalEntry",
    "JournalRow",
    "Layer",
    "Member",
    "Origin",
    "Record",
    "Ref",
    "Seed",
    "SeedBuild",
    "SeedVersion",
    "Shadow",
    "Snapshot",
    "State",
    "Team",
    "TeamKey",
    "Timer",
    "World",
    "layered_models",
    "record_gin_index",
    "record_index",
    "record_models",
    "record_text_index",
]
