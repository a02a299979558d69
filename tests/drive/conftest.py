import pytest

from tests.drive.cast import ADA, BOB, EVE, SEED


@pytest.fixture
def world(make_world):
    return make_world(SEED)


@pytest.fixture
def sam(world):
    """Owns the seed's files."""
    return world.client("drive")


@pytest.fixture
def ada(world):
    """An editor of the folder Projects."""
    return world.client("drive", ADA)


@pytest.fixture
def bob(world):
    """A colleague with whom nothing is shared. He is in the group team@example.com."""
    return world.client("drive", BOB)


@pytest.fixture
def eve(world):
    """A user of another domain."""
    return world.client("drive", EVE)
