import pytest

from tests.calendar_app.cast import SEED


@pytest.fixture
def world(make_world):
    return make_world(SEED)


@pytest.fixture
def sam(world):
    return world.client("calendar")


@pytest.fixture
def ada(world):
    return world.client("calendar", "ada@example.com")


@pytest.fixture
def bob(world):
    return world.client("calendar", "bob@example.com")
