import pytest

from tests.graders.desk import Desk
from worlds.actions import teams


@pytest.fixture
def desk(api, team, server):
    teams.allow_code(team, True)
    return Desk.open(api, server)
