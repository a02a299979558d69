"""A sample of what `python -m benchmarks.families proof` plays in full."""

import json
import re
import subprocess
import sys

import pytest

from benchmarks.families import prove
from families import Level, Office
from families.builtin import FAMILIES
from families.family import company_of
from families.names import COMPANIES_IN_A_SPLIT, SPLITS, InstanceName

DIGEST = """
import hashlib, json
from families.builtin import FAMILIES
made = [family.instance("hard", "test", 0).as_json() for family in FAMILIES.values()]
print(json.dumps({one["name"]: hashlib.sha256(json.dumps(one).encode()).hexdigest()[:12] for one in made}))
"""
# A digest that changes calls for a new version of its family.
PINNED = {
    "amend-a-contract:hard:test:0": "63010e209633",
    "answer-invitations:hard:test:0": "649967c43612",
    "answer-requests:hard:test:0": "d3d034954563",
    "approve-expenses:hard:test:0": "d6ffac66a309",
    "ask-or-book:hard:test:0": "6a7b04a24de1",
    "decline-or-share:hard:test:0": "81e2248cabd4",
    "file-the-mail:hard:test:0": "ce1d25757100",
    "fill-the-rota:hard:test:0": "9ee34bc0eb01",
    "find-a-slot:hard:test:0": "b827b748bec5",
    "follow-changes:hard:test:0": "068f576f2ce9",
    "notes-to-todos:hard:test:0": "67bd8f1314c2",
    "post-an-update:hard:test:0": "16ad509759d7",
    "price-an-order:hard:test:0": "aac955828033",
    "reconcile-payments:hard:test:0": "0abd4a0f9730",
    "review-access:hard:test:0": "0dbf344ae997",
    "send-reminders:hard:test:0": "43c43cde84d8",
    "tidy-todos:hard:test:0": "5995e2707fbd",
}


@pytest.mark.parametrize("level", ["easy", pytest.param("hard", marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", FAMILIES)
def test_the_reference_scores_1_and_idling_0(bundled, name, level):
    [proof] = prove(bundled, FAMILIES[name], level, "test", 1)

    assert (proof.reference, proof.idle) == (1, 0)


@pytest.mark.parametrize("name", ["answer-invitations", "file-the-mail", "tidy-todos"])
def test_another_instances_writes_land_and_do_not_pass(bundled, name):
    scores = [proof.blind for proof in prove(bundled, FAMILIES[name], "easy", "test", 3)][1:]

    assert any(scores)
    assert 1 not in scores


class PlainReader(Office):
    def markdown(self, doc):
        return super().markdown(doc).replace("~~", "")


def hard_scores(client, reader, *overlooked):
    for number in range(4):
        instance = FAMILIES["tidy-todos"].instance("hard", "test", number * COMPANIES_IN_A_SPLIT)
        with client.world(instance.name) as world:
            with reader(world.details["api_url"], world.token, world.details["now"], *overlooked) as office:
                instance.reference(office)
            score = world.grade()["score"]
        yield score


@pytest.mark.slow
@pytest.mark.parametrize("twist", ["relay", "confirmed", "needs_person", "slip", "right_points"])
def test_overlooking_a_twist_loses_marks(bundled, twist):
    assert any(score < 1 for score in hard_scores(bundled, Office, twist))


def test_keeping_to_a_crossed_out_rule_loses_marks(bundled):
    assert any(score < 1 for score in hard_scores(bundled, PlainReader))


@pytest.mark.slow
@pytest.mark.parametrize("name", FAMILIES)
def test_no_mutant_or_wrong_solution_survives(cli, name):
    assert cli("task", "check", f"{name}:medium:test:0").stdout.startswith("ok")


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_a_name_gives_the_same_instance_in_another_process(hash_seed):
    done = subprocess.run(
        [sys.executable, "-c", DIGEST], env={"PYTHONHASHSEED": hash_seed}, capture_output=True
    )

    assert json.loads(done.stdout) == PINNED


def test_a_name_gives_the_same_world_for_every_team(bundled, api):
    name = "answer-invitations:medium:test:0"
    with bundled.world(name) as world:
        ours = world.export()
    other = api.post("worlds", json={"task": name}).json()

    assert other["prompt"] == FAMILIES["answer-invitations"].instance("medium", "test", 0).prompt
    assert api.get(f"worlds/{other['id']}/state").json() == ours


def test_the_splits_share_no_company_person_or_prompt():
    def names(split):
        plans = [InstanceName("any", Level.EASY, split, n).company for n in range(COMPANIES_IN_A_SPLIT)]
        companies = list(map(company_of, plans))
        return {one.name for company in companies for one in (company, *company.people, *company.customers)}

    assert names("train").isdisjoint(names("test"))
    for family in FAMILIES.values():
        train, test = (re.split(r"(?<=[.?]) ", family.instance("easy", split).prompt) for split in SPLITS)
        assert set(train).isdisjoint(test)


def test_the_families_cover_the_services():
    services = [family.services for family in FAMILIES.values()]

    assert len(services) >= 16
    assert sum(len(each) >= 3 for each in services) >= 8
    assert set().union(*services) == {"mail", "calendar", "drive", "sheets", "docs", "tasks", "chat"}


def test_planted_mail_lies_among_the_rest_by_id_and_by_date(bundled):
    instance = FAMILIES["price-an-order"].instance("hard", "test", 0)
    planted = {mail["id"] for mail in instance.planted["users"][0]["mail"]}
    world = bundled.world(instance.name)
    with Office(world.details["api_url"], world.token, world.details["now"]) as office:
        mails = office.mails("newer_than:30d")
        shown = [office.call("GET", f"/gmail/v1/users/me/messages/{one.id}").json() for one in mails]

    ids = [mail.id for mail in mails]
    assert ids == sorted(ids)
    assert len({one["historyId"] for one in shown}) == 1
    assert len(re.findall("10", "".join(str(int(id in planted)) for id in ids))) > 5
