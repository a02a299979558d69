import gzip
import io
import json
import os
import pty
import subprocess
import tarfile
import tracemalloc
from contextlib import suppress

import pytest

from tests.imports.support import SAM, SAMPLES, sample, source, zipped
from tests.support.harness import WORLDS, user_environment
from worlds.errors import TooLarge

MEGABYTE = 1024 * 1024


def tarred(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return packed.getvalue()


def tree(drive, parent="root"):
    files = drive.list(q=f"'{parent}' in parents").execute()["files"]
    return {
        one["name"]: tree(drive, one["id"])
        if one["mimeType"].endswith("folder")
        else drive.get_media(fileId=one["id"]).execute()
        for one in files
    }


def test_the_command_loads_a_folder_and_follows_no_link(cli, bundled, tmp_path):
    folder = tmp_path / "Team files"
    (folder / "Reports" / "Empty").mkdir(parents=True)
    (folder / "Reports" / "café.csv").write_bytes(b"a;b\r\n\xe9")
    (folder / "notes.txt").write_bytes(b"One\r\n")
    (folder / "same.txt").hardlink_to(folder / "notes.txt")
    (tmp_path / "outside.txt").write_text("Not for the seed")
    (folder / "link.txt").symlink_to(tmp_path / "outside.txt")
    (folder / "loop").symlink_to(tmp_path)

    done = cli("seed", "load", folder, "--user", SAM)

    assert done.stdout == "Team-files@1\n"
    assert done.stderr == "Warning: Team files, link.txt and 1 more: Links and special files are left out.\n"
    with bundled.world("Team-files") as world:
        assert tree(world.drive().files()) == {
            "Reports": {"Empty": {}, "café.csv": b"a;b\r\n\xe9"},
            "notes.txt": b"One\r\n",
            "same.txt": b"One\r\n",
        }
    bundled.request("DELETE", "seeds", "Team-files")


def test_a_terminal_shows_progress(bundled):
    screen, terminal = pty.openpty()
    environment = user_environment(WORLDS_URL=bundled.url, WORLDS_API_KEY=bundled.key, TERM="xterm")
    command, shown = [*WORLDS, "seed", "check", SAMPLES / "takeout.mbox"], b""
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=terminal) as process:
        os.close(terminal)
        with suppress(OSError), os.fdopen(screen, "rb", 0) as stream:
            while piece := stream.read(4096):
                shown += piece
        assert process.stdout.read() == b"No faults.\n"

    assert all(text in shown for text in (b"100%", b"Building the seed", b"Category Travel"))


def test_a_takeout_archive_in_two_parts(load):
    tasks = [{"id": "b", "title": "Menu", "parent": "a"}, {"id": "a", "title": "Food", "starred": True}]
    first = {
        "Takeout/Calendar/calendar.ics": sample("calendar.ics"),
        "Takeout/Contacts/All Contacts/All Contacts.vcf": sample("contacts.vcf"),
        "Takeout/Drive/Plans/a.ics": "Only a file",
        "Takeout/Keep/note.json": "{}",
        "Takeout/Tasks/Tasks.json": json.dumps(
            {"kind": "tasks#taskLists", "items": [{"id": "l", "title": "Party", "items": tasks}]}
        ),
    }
    second = {"Takeout/Mail/All.mbox": sample("takeout.mbox").encode(), "Takeout/Drive/Plans/b.txt": b"B"}

    world, warnings = load({"1.zip": zipped(first), "2.tgz": gzip.compress(tarred(second))})

    [user] = world.export()["users"]
    assert [len(user[key]) for key in ("mail", "contacts", "events")] == [2, 2, 3]
    assert {task["title"]: task.get("parent") for task in user["tasks"]} == {
        "Book the caterer": None,
        "Food": None,
        "Menu": "a",
    }
    assert tree(world.client("drive").files()) == {"Plans": {"a.ics": b"Only a file", "b.txt": b"B"}}
    assert warnings["1.zip, Takeout/Keep/note.json"] == "Files of this kind in Takeout/Keep are left out."
    assert "`starred` is left out" in warnings["1.zip/Takeout/Tasks/Tasks.json, task a"]


def test_an_archive_of_exports_alone_is_read_as_those():
    data = zipped({"mail/venue.eml": sample("venue.eml"), "__MACOSX/mail/._venue.eml": "x"})
    assert source("mail.zip", data) == source("venue.eml", sample("venue.eml"))


@pytest.mark.parametrize(
    "pack",
    [
        lambda data: zipped({"a": data}),
        lambda data: gzip.compress(tarred({"a": data}), 1),
        lambda data: gzip.compress(data, 1),
    ],
    ids=["zip", "tar.gz", "gzip"],
)
def test_a_bomb_is_refused_before_it_is_held_in_memory(pack, settings):
    settings.MAX_SEED_BYTES, bomb = 16 * MEGABYTE, pack(bytes(20 * MEGABYTE))

    tracemalloc.start()
    try:
        with pytest.raises(TooLarge, match="WORLDS_MAX_SEED_BYTES"):
            source("bomb", bomb)
        assert tracemalloc.get_traced_memory()[1] < 8 * MEGABYTE
    finally:
        tracemalloc.stop()


def test_the_limit_is_for_all_the_files_together(post, settings):
    settings.MAX_SEED_BYTES, half = MEGABYTE, zipped({"a": bytes(MEGABYTE // 2)})

    assert post({"a.zip": half}, user=SAM, check=True).status_code == 200
    assert post({"a.zip": half, "b.zip": half}, user=SAM).status_code == 413


def test_bad_archives_are_named(faults):
    two = tarred({"a": b"A", "b": b"B"})
    files = {"up.zip": zipped({"../a": "A"}), "cut.zip": zipped({"a": "A"})[:-9], "cut.tar": two[:1024]}

    assert faults(files | {"people.xlsx": zipped({"[Content_Types].xml": ""})}) == [
        "up.zip: '../a' lies outside the archive.",
        "cut.zip: The archive is damaged: File is not a zip file.",
        "cut.tar: The archive is damaged: it ends too early.",
        "people.xlsx: This is an office document. Save contacts as CSV, or put it in a folder for Drive.",
    ]
