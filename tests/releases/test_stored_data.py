import gzip
import json

import psycopg
import pytest

from tests.releases.stored import NOW, RELEASES, installation
from tests.support.worker import working
from workspace_worlds import google_client

FOLDERS = sorted(path.parent for path in RELEASES.glob("*/database.sql.gz"))


def without_additions(now, then):
    """A later release may add keys, and nothing else."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: without_additions(value, then[name]) for name, value in now.items() if name in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_additions, now, then))
    return now


def test_there_is_a_release_to_open():
    assert FOLDERS


@pytest.mark.parametrize("release", FOLDERS, ids=lambda folder: folder.name)
def test_its_database_seeds_and_task_open_whole(release, tmp_path):
    expected = json.loads(gzip.decompress((release / "expected.json.gz").read_bytes()))

    with installation(tmp_path, release / "database.sql.gz") as (_, client):
        for path, then in expected["answers"].items():
            assert without_additions(client.request("GET", *path.split("/")), then) == then, path
        files = google_client("drive", expected["token"], client.url).files()
        [notes] = files.list(q="name = 'Notes'").execute()["files"]
        assert files.update(fileId=notes["id"], body={"name": "Later"}).execute()["name"] == "Later"

        for name, then in expected["fresh"].items():
            client.load_seed(f"again-{name}", release / f"{name}.yaml")
            assert without_additions(client.world(f"again-{name}", now=NOW).export(), then) == then, name
        client.load_task((release / "task.md").read_text(), name="again")
        assert client.regrade(expected["grade"], "again")["score"] == 0.5


def test_its_timers_and_a_grade_that_it_left_queued_still_run(broker, tmp_path):
    release = RELEASES / "format-1"
    grade = json.loads(gzip.decompress((release / "expected.json.gz").read_bytes()))["grade"]

    with installation(tmp_path, release / "database.sql.gz") as (url, client):
        [living] = [world for world in client.pages("worlds") if world["seed"].startswith("living-worlds")]
        world = client.get_world(living["id"])
        assert world.advance("7d")["fired"]
        assert {call["status"] for call in world.calls() if call["by"] == "world"} == {200}

        with psycopg.connect(url) as database:
            database.execute("UPDATE graders_grade SET status = 'queued', score = NULL, finished_at = NULL")
        with working(url, broker, tmp_path):
            assert client.finished(client.request("GET", "grades", grade))["score"] == 0.5


DRAFT = {"labels": "DRAFT"}
MANY = [{"subject": str(n)} | (DRAFT if n in (30, 300, 510) else {}) for n in range(520)]
LARGE = [{"attachments": [{"name": "a.txt", "text": "Large\n" * 750_000}]}, DRAFT] * 3


@pytest.mark.parametrize(
    ("mails", "ids"),
    [
        (MANY, ["r1295199341022557182", "r2052543208377314697", "r6290214323764429748"]),
        (LARGE, ["r5920197335507943169", "r8812431571532839848", "r7722111552054485013"]),
    ],
    ids=["many", "large"],
)
def test_the_drafts_of_a_large_seed_have_the_ids_that_release_1_gave_them(make_world, mails, ids):
    world = make_world(
        {"now": "2026-04-07T12:00:00Z", "users": [{"email": "sam@example.com", "mail": mails}]}
    )

    drafts = world.client("gmail").users().drafts().list(userId="me").execute()["drafts"]

    assert [draft["id"] for draft in drafts] == ids
