"""The Python client, its pytest plugin, and the `fws` shim."""

import subprocess
import sys

import pytest

from tests.support.harness import user_environment
from tests.support.tools import require_tool
from workspace_worlds import ServiceError

BOB = {"type": "user", "role": "reader", "emailAddress": "bob@company.com"}


def test_a_world_from_python(bundled):
    with bundled.world("q3-planning") as world:
        assert world.gmail().users().getProfile(userId="me").execute()["emailAddress"] == "sam@company.com"
        assert len(world.calendar().events().list(calendarId="primary").execute()["items"]) == 3
        with world.fork() as branch:
            branch.drive().permissions().create(fileId="file001", body=BOB).execute()
            assert branch.drive("bob@company.com").files().get(fileId="file001").execute()["id"] == "file001"
            assert (branch.grade()["score"], world.grade()["score"]) == (0.25, 0)
            assert "drive.permission" in [change["kind"] for change in branch.diff()["added"]]
        assert world.advance("2h")["now"] == world.env["WORLD_NOW"] == "2026-04-07T14:00:00Z"

    with pytest.raises(ServiceError) as gone:
        world.diff()
    assert gone.value.status == 404


def test_the_pytest_plugin_gives_each_test_a_fresh_world(bundled, tmp_path):
    (tmp_path / "test_mine.py").write_text("""
import pytest

@pytest.mark.world("q3-planning", clock="frozen")
@pytest.mark.parametrize("again", [1, 2])
def test_it(world, again):
    world.drive().files().delete(fileId="file001").execute()
    assert world.details["clock"] == "frozen"
""")
    before = list(bundled.pages("worlds"))
    variables = {
        "WORLDS_URL": bundled.url,
        "WORLDS_API_KEY": bundled.key,
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    command = [sys.executable, "-m", "pytest", "-p", "workspace_worlds.pytest_plugin"]

    done = subprocess.run(
        command, cwd=tmp_path, env=user_environment(**variables), capture_output=True, text=True
    )

    assert "2 passed" in done.stdout, done.stdout
    assert list(bundled.pages("worlds")) == before


def test_the_fws_shim_as_pinchbench_drives_it(cli, bundled, tmp_path):
    cli("shim", "fws", "my bin")
    environment = user_environment(WORLDS_URL=bundled.url, WORLDS_API_KEY=bundled.key)

    def fws(command):
        program = tmp_path / "my bin" / "fws"
        return subprocess.run([program, "server", command], env=environment, capture_output=True, text=True)

    def gws(started, *arguments):
        variables = dict(line.removeprefix("export ").split("=", 1) for line in started.stdout.splitlines())
        done = subprocess.run(
            [require_tool("gws"), *arguments], env=variables, cwd=tmp_path, capture_output=True
        )
        return done.returncode, done.stdout.decode()

    assert [fws(command).returncode for command in ("stop", "status", "env")] == [0, 1, 1]
    first = fws("start")
    assert "Q3 Planning Meeting" in gws(first, "gmail", "+triage")[1]
    assert gws(first, "drive", "files", "delete", "--params", '{"fileId": "file001"}')[0] == 0
    assert "file001" in gws(fws("start"), "drive", "files", "list")[1]
    assert gws(first, "drive", "files", "list")[0] != 0
    assert [fws(command).returncode for command in ("status", "env", "stop", "status")] == [0, 0, 0, 1]
