import pytest

from tests.mail.support import OFFICE


@pytest.fixture
def world(make_world):
    return make_world(OFFICE)
