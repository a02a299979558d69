import pytest

from tests.calendar_app.cast import ADA, SAM
from tests.support.world import refusal

SEED = """
now: 2026-04-07T12:00:00Z
users:
  - email: sam@example.com
    task_lists: [{id: home, title: Home, ref: home}]
    tasks:
      - {id: a, title: A, due: +3d, subtasks: [{id: a1, title: A1}, {id: a2, title: A2}]}
      - {id: b, title: B, notes: Twice, due: 2026-04-08, ref: b}
      - {id: c, title: C, completed: -1d, updated: -1d}
      - {id: h, title: H, list: Home, links: [{type: email, link: "https://mail.google.com/1"}]}
  - email: ada@example.com
"""
HERE = {"tasklist": "@default"}


@pytest.fixture
def world(make_world):
    return make_world(SEED)


@pytest.fixture
def tasks(world):
    return world.client("tasks").tasks()


def order(tasks, parent=None, **options):
    items = tasks.list(**HERE | options).execute()["items"]
    siblings = [item for item in items if item.get("parent") == parent]
    assert siblings == sorted(siblings, key=lambda item: item["position"])
    return [item["title"] for item in siblings]


def test_lists_are_made_renamed_paged_and_deleted_with_their_tasks(world):
    lists = world.client("tasks").tasklists()
    made = lists.insert(body={"title": "Work"}).execute()
    lists.patch(tasklist=made["id"], body={"title": "Job"}).execute()
    assert lists.update(tasklist="home", body={"id": "home", "title": "House"}).execute()["title"] == "House"

    first = lists.list(maxResults=2).execute()
    rest = lists.list(pageToken=first["nextPageToken"]).execute()
    assert [item["title"] for item in first["items"] + rest["items"]] == ["My Tasks", "House", "Job"]
    assert lists.get(**HERE).execute() == lists.get(tasklist="default").execute() == first["items"][0]
    assert refusal(lists.delete(**HERE)) == (400, "invalid", "Invalid Value")
    lists.delete(tasklist="home").execute()
    assert world.changes() == [
        ("added", "tasks.list", SAM),
        ("removed", "tasks.list", SAM),
        ("removed", "tasks.task", SAM),
    ]


def test_a_new_task_goes_first_keeps_only_its_day_and_disturbs_no_other(world, tasks):
    task = tasks.insert(**HERE, body={"title": "N", "due": "2026-04-09T17:30:00Z"}).execute()
    assert (task["due"], task["status"]) == ("2026-04-09T00:00:00.000Z", "needsAction")
    assert tasks.get(**HERE, task=task["id"]).execute() == task
    tasks.insert(**HERE, body={"title": "M"}, parent="a", previous="a1").execute()
    assert (order(tasks), order(tasks, "a")) == (["N", "A", "B", "C"], ["A1", "M", "A2"])
    assert world.changes() == [("added", "tasks.task", SAM)] * 2


def test_order_holds_when_the_room_between_two_tasks_runs_out(tasks):
    for number in range(14):
        tasks.insert(**HERE, body={"title": str(number)}, previous="a").execute()
    assert order(tasks) == ["A", *map(str, range(13, -1, -1)), "B", "C"]


def test_move_reorders_nests_and_takes_subtasks_to_another_list(world, tasks):
    tasks.move(**HERE, task="b", previous="a").execute()
    assert world.changes() == []
    tasks.move(**HERE, task="a", previous="b").execute()
    assert order(tasks) == ["B", "A", "C"]
    tasks.move(**HERE, task="b", parent="a").execute()
    tasks.move(**HERE, task="a", destinationTasklist="home", previous="h").execute()
    assert (order(tasks), order(tasks, tasklist="home")) == (["C"], ["H", "A"])
    assert order(tasks, "a", tasklist="home") == ["B", "A1", "A2"]


def test_completing_clearing_and_reopening(tasks):
    done = tasks.patch(**HERE, task="b", body={"status": "completed"}).execute()
    assert (done["completed"], done["notes"]) == ("2026-04-07T12:00:01.000Z", "Twice")
    assert order(tasks, showCompleted=False) == ["A"]
    tasks.clear(**HERE).execute()
    assert (order(tasks), order(tasks, showHidden=True)) == (["A"], ["A", "B", "C"])
    again = tasks.update(**HERE, task="b", body={"id": "b", "title": "B", "status": "needsAction"}).execute()
    assert not again.keys() & {"completed", "hidden", "notes", "due"}


def test_delete_takes_subtasks_and_leaves_a_marker(world, tasks):
    tasks.delete(**HERE, task="a").execute()
    assert (order(tasks), order(tasks, "a", showDeleted=True)) == (["B", "C"], ["A1", "A2"])
    assert tasks.get(**HERE, task="a").execute()["deleted"] is True
    assert world.changes() == [("removed", "tasks.task", SAM)] * 3
    tasks.patch(**HERE, task="a1", body={"deleted": False}).execute()
    assert order(tasks) == ["A1", "B", "C"]


def test_filters_and_pages(tasks):
    assert order(tasks, dueMin="2026-04-08T00:00:00Z", dueMax="2026-04-10T00:00:00Z") == ["B"]
    assert order(tasks, dueMin="2026-04-08T00:00:01Z") == ["A"]
    assert order(tasks, completedMin="2026-04-06T00:00:00Z") == ["C"]
    assert order(tasks, completedMax="2026-04-06T00:00:00Z") == []
    assert order(tasks, updatedMin="2026-04-07T00:00:00Z", showAssigned=True) == ["A", "B"]
    request, seen = tasks.list(**HERE, maxResults=2), []
    while request:
        page = request.execute()
        seen, request = seen + page["items"], tasks.list_next(request, page)
    assert seen == tasks.list(**HERE).execute()["items"]


def test_bad_input_is_refused_and_changes_nothing(world, tasks):
    stale = tasks.patch(**HERE, task="b", body={"title": "X"})
    stale.headers["If-Match"] = '"0"'
    requests = [
        (400, tasks.insert(**HERE, body={"due": "2026-04-09"})),
        (400, tasks.insert(**HERE, body={"title": "x" * 1025})),
        (400, tasks.patch(**HERE, task="b", body={"status": "done"})),
        (400, tasks.move(**HERE, task="a", parent="a1")),
        (400, tasks.move(**HERE, task="b", previous="a1")),
        (400, tasks.list(**HERE, pageToken="junk")),
        (404, tasks.insert(**HERE, body={}, parent="h")),
        (404, tasks.get(tasklist="nothing", task="a")),
        (404, world.client("tasks", ADA).tasks().get(**HERE, task="a")),
        (412, stale),
    ]
    assert [refusal(request)[0] for _, request in requests] == [status for status, _ in requests]
    assert world.changes() == []


def test_an_export_loads_back_the_same(make_world, world, tasks):
    tasks.move(**HERE, task="b", parent="a2").execute()
    tasks.clear(**HERE).execute()
    tasks.delete(**HERE, task="a1").execute()
    twin = make_world(world.export())
    assert twin.export() == world.export()
    assert order(twin.client("tasks").tasks(), "a2") == ["B"]
