import base64

import pytest

from tests.graders.desk import task_source

SHARED = "- {name: Shared, added: drive.permission}"


def test_a_task_gets_a_version_for_each_change(desk):
    for source in (task_source(SHARED), task_source(SHARED), task_source(SHARED, front="name: Share")):
        desk.load(source)

    assert [(t["name"], t["version"]) for t in desk.api.get("tasks").json()["results"]] == [("task", 2)]
    assert desk.api.get("tasks/task@1").json()["source"] == task_source(SHARED)


def test_a_world_made_from_a_task_comes_with_its_prompt_files_and_options(desk):
    files = "workspace_files: [{path: a.txt, content: One}, {source: b.bin, dest: data/b.bin}]"
    desk.load(task_source(SHARED, front=f"{files}\nworld: {{clock: frozen}}"), assets={"b.bin": "AAE="})

    world = desk.api.post("worlds", json={"task": "task"}).json()

    assert (world["prompt"], world["clock"]) == ("Do it.", "frozen")
    assert {path: base64.b64decode(data) for path, data in world["files"].items()} == {
        "a.txt": b"One",
        "data/b.bin": b"\0\1",
    }
    assert "Shared" not in str(world)


def test_a_bom_and_crlf_change_nothing(desk):
    desk.share()
    desk.load("\ufeff" + task_source(SHARED).replace("\n", "\r\n"))

    assert desk.submit()["score"] == 1


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("## Prompt\nDo it.", "front matter"),
        (task_source(), "Nothing grades this task"),
        (task_source(SHARED, front="pas_score: 0.5"), "Did you mean 'pass_score'"),
        (task_source(SHARED).replace("seed: seed", "seed: other"), "There is no seed 'other'"),
        (task_source(SHARED).replace("## Prompt", "## Story"), "needs a `## Prompt`"),
        (task_source(SHARED, more="## Refrence\n"), "Did you mean 'reference'"),
        (task_source(SHARED, more=f"## Checks\n{SHARED}"), "two sections named"),
        (task_source(f"{SHARED}\n{SHARED}"), "Two checks are named"),
        (task_source("- {name: [}"), "line 10"),
        (task_source(SHARED, front="workspace_files: [{path: ../a}]"), "not a plain path"),
        (task_source(SHARED, front="workspace_files: [{source: /etc/passwd}]"), "did not come with the task"),
    ],
)
def test_a_faulty_task_is_refused_with_the_place(desk, source, fault):
    assert fault in "\n".join(desk.faults(source))


def test_a_submitted_file_cannot_leave_its_workspace(desk):
    desk.load(task_source(SHARED))

    answer = desk.api.post(f"worlds/{desk.world.id}/grades", json={"task": "task", "files": {"../a": ""}})

    assert (answer.status_code, desk.api.get("grades").json()["results"]) == (400, [])
