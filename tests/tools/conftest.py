import json
from contextlib import ExitStack

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tests.support.harness import WORLDS, user_environment
from tests.support.mcp import Tools, over_http
from worlds.seeding.files import read_files


@pytest.fixture
def connect():
    with start_blocking_portal() as portal, ExitStack() as clients:
        yield lambda client: Tools(portal, clients.enter_context(portal.wrap_async_context_manager(client)))


@pytest.fixture
def tools_of(connect, mcp_url):
    def over(world, user=None, scopes=None, query=""):
        return connect(over_http(mcp_url + query, world.token(user, scopes)))

    return over


@pytest.fixture
def stdio_tools(connect, mcp_url):
    def start(world, folder, *options, **variables):
        environment = user_environment(WORLD_MCP_URL=mcp_url, WORLD_TOKEN=world.token(), **variables)
        command = StdioServerParameters(
            command=WORLDS[0], args=[*WORLDS[1:], "mcp", *options], env=environment, cwd=folder
        )
        return connect(Client(command))

    return start


@pytest.fixture
def world_of(make_world):
    """A world from state files, each a path or a document."""

    def load(*files, **options):
        data = [json.dumps(one).encode() if isinstance(one, dict) else one.read_bytes() for one in files]
        return make_world(read_files((f"file{n}.json", one) for n, one in enumerate(data)).source, **options)

    return load
