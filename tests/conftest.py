"""One real Postgres and one live server for the whole run. Each test has teams of its own."""

import secrets

import dj_database_url
import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from tests.support import conformance
from tests.support.server import serving
from tests.support.world import TestWorld
from workspace_worlds.launcher import embedded
from worlds.actions import teams

hypothesis_settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.name == "test_every_emulated_method_was_called_through_googles_client")


@pytest.fixture(scope="session")
def database(tmp_path_factory, django_db_blocker):
    folder = tmp_path_factory.mktemp("database")
    with (
        embedded.socket_folder() as sockets,
        embedded.postgres(folder / "data", sockets, folder / "log", fsync="off") as (_, url),
        django_db_blocker.unblock(),
    ):
        parsed = dj_database_url.parse(url)
        settings.DATABASES["default"].update({key: parsed[key] for key in ("NAME", "USER", "HOST")})
        call_command("migrate", verbosity=0)
        yield url
        connection.close()


@pytest.fixture(scope="session")
def server(database):
    """The address of Django, served from this process, so that `settings` overrides reach it."""
    with serving() as url:
        settings.PUBLIC_API_URL = url
        yield url


@pytest.fixture
def team(database):
    return teams.create_team(f"team-{secrets.token_hex(6)}")


@pytest.fixture
def outsider(database):
    return teams.create_team(f"outsider-{secrets.token_hex(6)}")


@pytest.fixture
def make_world(team, server):
    """`make_world(seed, **options)`: a seed is YAML text or a dict, options are `lifecycle.Options`."""
    return lambda seed, **options: TestWorld.from_seed(team, server, seed, **options)


@pytest.fixture(autouse=True)
def answers_fit_their_schemas():
    yield
    misfits, conformance.misfits[:] = list(conformance.misfits), []
    assert misfits == []
