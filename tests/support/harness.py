"""The two ways in that a harness has: the control API and the `worlds` command."""

import os
import secrets
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress

import httpx

from workspace_worlds.launcher.commands import source_root
from worlds.actions import teams

WORLDS = [sys.executable, "-m", "workspace_worlds"]


def control_api(server, team):
    headers = {"Authorization": f"Bearer {teams.create_key(team)}"}
    return httpx.Client(base_url=f"{server}/api/v1/", headers=headers, trust_env=False, timeout=120)


def user_environment(**variables):
    inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    return inherited | {"PYTHONPATH": str(source_root())} | variables


def worlds_command(folder, **variables):
    def run(*arguments, status=0, **more):
        done = subprocess.run(
            [*WORLDS, *map(str, arguments)],
            env=user_environment(**variables | more),
            cwd=folder,
            capture_output=True,
            text=True,
            timeout=400,
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr or arguments[0] == "run", done.stderr
        return done

    return run


def free_ports(count=6):
    """The first of several in a row, below the range that the kernel gives to clients."""
    while True:
        first = 20_000 + secrets.randbelow(12_000)
        with suppress(OSError), ExitStack() as held:
            for port in range(first, first + count):
                held.enter_context(socket.create_server(("127.0.0.1", port)))
            return first
