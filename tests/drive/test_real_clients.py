"""rclone and gws, unmodified, reaching our server through the proxy under Google's host names."""

import json
import random
import subprocess

import pytest

from drive import mime
from tests.drive.cast import BOB, names
from tests.support.tools import require_tool


@pytest.fixture
def rclone(world, proxy, tmp_path):
    token = {"access_token": world.token(), "token_type": "Bearer", "expiry": "2999-01-01T00:00:00Z"}
    config = tmp_path / "rclone.conf"
    config.write_text(f"[world]\ntype = drive\npacer_min_sleep = 1ms\ntoken = {json.dumps(token)}\n")
    options = ["--config", config, "--ca-cert", proxy.ca_file, "--retries", "1", "--low-level-retries", "1"]
    program, environment = (
        require_tool("rclone"),
        {"HTTPS_PROXY": proxy.url, "HTTP_PROXY": proxy.url, "HOME": str(tmp_path)},
    )

    def run(*arguments, status=0):
        done = subprocess.run(
            [program, *options, *arguments], env=environment, capture_output=True, text=True, timeout=120
        )
        assert done.returncode == status, done.stderr
        return done.stdout

    return run


def test_rclone_copies_checks_syncs_and_deletes(rclone, sam, tmp_path):
    local, back = tmp_path / "local", tmp_path / "back"
    (local / "Übersicht" / "日本語").mkdir(parents=True)
    contents = {
        "Übersicht/日本語/l'été ☀.txt": "héllo".encode(),
        "Übersicht/large.bin": random.Random(0).randbytes(20_000_000),
        "empty": b"",
    }
    for path, data in contents.items():
        (local / path).write_bytes(data)

    rclone("copy", local, "world:Backup")
    rclone("check", local, "world:Backup")
    rclone("copy", "world:Backup", back)
    assert {path: (back / path).read_bytes() for path in contents} == contents

    (local / "empty").unlink()
    (local / "Übersicht/日本語/l'été ☀.txt").write_text("changed")
    rclone("check", local, "world:Backup", status=1)
    rclone("sync", local, "world:Backup")
    rclone("check", local, "world:Backup")
    assert names(sam, q="trashed = true") == ["empty"]

    rclone("delete", "world:Backup")
    assert rclone("lsf", "--recursive", "--files-only", "world:Backup") == ""
    assert len(names(sam, q="trashed = true")) == 3


def test_gws_uploads_downloads_exports_and_shares(world, gws, tmp_path):
    sam, bob = gws(world), gws(world, BOB)

    def call(run, command, parameters, *more):
        return json.loads(run(*command.split(), "--params", json.dumps(parameters), *more).stdout)

    (tmp_path / "report.txt").write_text("Zahlen für Q3")
    report = {"fileId": json.loads(sam("drive", "+upload", "report.txt").stdout)["id"]}
    call(sam, "drive files get", report | {"alt": "media"}, "--output", "again.txt")
    call(sam, "drive files export", {"fileId": "budget", "mimeType": mime.CSV}, "--output", "budget.csv")
    assert (tmp_path / "again.txt").read_text() == "Zahlen für Q3"
    assert (tmp_path / "budget.csv").read_bytes() == b"Item,Cost\r\nDesk,120"

    call(
        sam,
        "drive permissions create",
        report,
        "--json",
        json.dumps({"type": "user", "role": "reader", "emailAddress": BOB}),
    )

    assert [file["name"] for file in call(bob, "drive files list", {"q": "sharedWithMe"})["files"]] == [
        "report.txt"
    ]
    [notice] = call(bob, "gmail users messages list", {"userId": "me", "q": "subject:shared"})["messages"]
    assert (
        "report.txt" in call(bob, "gmail users messages get", {"userId": "me", "id": notice["id"]})["snippet"]
    )
