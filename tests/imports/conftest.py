import pytest

from tests.imports.support import Imported
from tests.support.world import TestWorld
from worlds.actions import lifecycle


@pytest.fixture
def post(api):
    """Uploads `{name: text or bytes}` as the seed "imported"."""

    def upload(files, **params):
        form = [("files", (name, data)) for name, data in files.items()]
        return api.post("seeds", params={"name": "imported", **params}, files=form)

    return upload


@pytest.fixture
def load(post, team, server):
    def world_of(files, **params):
        answer = post(files, **params)
        assert answer.status_code == 201, answer.text
        world = TestWorld(lifecycle.provision(team, "imported", lifecycle.Options()).id, server)
        return Imported(world, {one["place"]: one["message"] for one in answer.json()["warnings"]})

    return world_of


@pytest.fixture
def faults(post):
    def of(files, **params):
        answer = post(files, **{"user": "sam@example.com", **params})
        assert answer.status_code == 400, answer.text
        return [f"{fault['place']}: {fault['message']}" for fault in answer.json()["error"]["faults"]]

    return of
