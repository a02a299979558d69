import pytest

from tests.living.office import seed


@pytest.fixture
def office(make_world):
    return lambda more="", **options: make_world(seed(more), **options)
