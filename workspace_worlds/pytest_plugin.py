"""The `world` fixture. pytest finds it wherever this package is installed."""

from collections.abc import Iterator

import pytest

from workspace_worlds.client import Client, World


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("world", "The seed or task of the `world` fixture, for tests that have no marker.")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "world(name, **options): what the `world` fixture provisions.")


@pytest.fixture(scope="session")
def worlds_client() -> Iterator[Client]:
    client = Client()
    yield client
    client.close()


@pytest.fixture
def world(request: pytest.FixtureRequest, worlds_client: Client) -> Iterator[World]:
    """A fresh world for this test, from `@pytest.mark.world("q3-planning")`."""
    marker, default = request.node.get_closest_marker("world"), request.config.getini("world")
    if not (marker or default):
        pytest.fail('Name a seed with @pytest.mark.world("NAME"), or with `world` in the settings.', False)
    with (
        worlds_client.world(*marker.args, **marker.kwargs) if marker else worlds_client.world(default) as made
    ):
        yield made
