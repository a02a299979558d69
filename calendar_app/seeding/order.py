"""The seed key `event_order`, which hides the order in which a seed's events were written."""

from worlds.seeding import SeedModel, SeedPath

_MEMO = "events are shuffled"


class SeedEventOrder(SeedModel):
    shuffled: bool = False
    """A list without `orderBy` has this seed's events in a fixed random order, mixed with its base's."""


def load_order(order: SeedEventOrder, place: SeedPath) -> None:
    place.memo[_MEMO] = order.shuffled


def is_shuffled(place: SeedPath) -> bool:
    return bool(place.memo.get(_MEMO))
