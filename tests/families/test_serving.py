import re
import runpy
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest
from django.db.models import F

from families.builtin import FAMILIES
from families.models import CompanyBuild, StoredInstance
from families.serving import cleanup
from workspace_worlds import ServiceError

NAME = "approve-expenses:easy:test:0"
PAGE = (Path(__file__).parents[2] / "docs" / "families.md").read_text()


@pytest.fixture
def example(tmp_path):
    (path := tmp_path / "parking.py").write_text(re.search(r"```py\n(.*?)```", PAGE, re.DOTALL)[1])
    return path


def test_the_families_are_listed_and_documented(bundled, cli):
    listed = list(bundled.pages("families", limit=5))

    assert [one["name"] for one in listed] == list(FAMILIES) == re.findall(r"(?m)^\| `(\w+-[\w-]+)` ", PAGE)
    assert all(one["services"] and one["description"] for one in listed)
    assert "find-a-slot" in cli("family", "list").stdout


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("find-a-slott:easy:test:0", "Did you mean find-a-slot? Choose from: amend-a-contract, "),
        ("find-a-slot:hardest:test:0", "Choose from: easy, medium, hard."),
        ("find-a-slot:easy:dev:0", "Choose from: train, test."),
        ("find-a-slot:easy:test:-1", "whole number from 0"),
        ("find-a-slot:easy", "FAMILY:LEVEL:SPLIT:N"),
    ],
)
def test_a_misspelt_name_gets_the_choices(bundled, name, message):
    with pytest.raises(ServiceError, match=re.escape(message)):
        bundled.world(name)
    with pytest.raises(ServiceError, match=re.escape(message)):
        bundled.request("GET", "selection", params={"q": name})


def test_a_selection_and_a_prompt_need_no_world(api, team):
    selected = api.get("selection", params={"q": "fi*:hard:test:8-9, fill-the-rota:hard:test:8"}).json()
    task = api.get(f"tasks/{NAME}").json()

    families = ("file-the-mail", "fill-the-rota", "find-a-slot")
    assert selected["tasks"] == [f"{name}:hard:test:{n}@2" for name in families for n in (8, 9)]
    assert "Expense claims to approve" in task["prompt"]
    assert not CompanyBuild.objects.filter(team=team).exists()
    assert api.get("tasks").json()["results"] == []


def test_requests_at_once_build_one_company(api, team):
    names = [f"approve-expenses:easy:test:{n}" for n in (0, 0, 8, 16)]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda name: api.post("worlds", json={"task": name}), names))

    assert [answer.status_code for answer in answers] == [201] * 4
    assert CompanyBuild.objects.filter(team=team).count() == 1
    assert StoredInstance.objects.filter(task__team=team).count() == 3


def test_clean_up_keeps_what_is_in_use_and_the_rest_comes_back(bundled, settings):
    names = [f"review-access:easy:test:{n}" for n in (80, 88, 96)]
    live, graded, unused = map(bundled.world, names)
    grade, export = graded.grade(), unused.export()
    graded.delete()
    unused.delete()

    settings.KEPT_INSTANCES = 0
    StoredInstance.objects.update(used_at=F("used_at") - timedelta(hours=1))
    cleanup.remove_unused_instances()

    kept = StoredInstance.objects.filter(task__name__in=names).values_list("task__name", flat=True)
    assert sorted(kept) == names[:2]
    assert (live.grade()["score"], bundled.regrade(grade["id"])["score"]) == (0, 0)
    assert bundled.world(names[2]).export() == export


def test_a_grade_keeps_its_familys_version(bundled, monkeypatch):
    with bundled.world(NAME) as world:
        grade = world.grade()
    monkeypatch.setitem(FAMILIES, "approve-expenses", replace(FAMILIES["approve-expenses"], version=3))

    again = bundled.regrade(grade["id"])

    assert (grade["task"], again["task"], again["status"]) == (f"{NAME}@2", f"{NAME}@2", "done")
    assert bundled.world(NAME).details["task"] == f"{NAME}@3"


def test_the_worked_example(cli, bundled, example):
    assert len(example.read_text().splitlines()) <= 50
    assert cli("task", "check", "parking.py:hard:test:0").stdout.startswith("ok")

    instance = runpy.run_path(str(example))["parking"].instance("easy", "test", 8)
    with bundled.world(instance=instance.as_json()) as world:
        assert (world.details["prompt"], world.grade()["score"]) == (instance.prompt, 0)


def test_an_own_instance_is_its_teams_alone_and_runs_no_code(api, bundled, example):
    instance = runpy.run_path(str(example))["parking"].instance("easy", "test", 16).as_json()
    grader = "## Automated Checks\n```python\ndef grade(transcript, workspace_path):\n    return {}\n```\n"
    bundled.request("POST", "instances", json=instance)

    assert api.post("worlds", json={"task": instance["name"]}).status_code == 404
    assert api.post("instances", json=instance | {"source": instance["source"] + grader}).status_code == 403
    assert api.post("instances", json=instance | {"name": NAME}).status_code == 400
    assert api.post("instances", json=instance | {"planted": {"userz": []}}).status_code == 400
