import pytest

from tests.mail.support import OFFICE, Gmail


@pytest.fixture
def world(make_world):
    return make_world(OFFICE)


@pytest.fixture
def gmail(world):
    return Gmail(world)


@pytest.fixture
def kickoff(gmail):
    """The id of Sam's unread mail from Ada."""
    return gmail.ids("subject:kick-off")[0]
