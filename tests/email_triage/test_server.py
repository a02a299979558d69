from contextlib import ExitStack

import httpx
import pytest

from email_triage import TASKS, EmailTriageEnv
from email_triage.policies import keyword, perfect, play
from email_triage.server.episodes import Episodes
from email_triage.server.protocol import Refusal
from tests.email_triage.support import talking, wire_actions

SPAM = {"action_type": "classify", "email_id": "e1", "category": "spam"}
DONE = {"action_type": "done"}


@pytest.fixture
def http(alone):
    with httpx.Client(base_url=alone, trust_env=False) as client:
        yield client


@pytest.mark.parametrize("task", TASKS)
def test_every_step_is_what_it_is_in_process(alone, task):
    env = EmailTriageEnv(task)
    with talking(alone) as ask:
        _, first = ask("reset", {"task_id": task, "seed": 5, "split": "test", "episode_id": "mine"})
        assert first["observation"] == env.reset(5, split="test", episode_id="mine").model_dump(mode="json")
        for action in wire_actions(keyword, task, 5, "test"):
            seen, reward, done, info = env.step(action)
            assert ask("step", action | {"metadata": {}})[1] == {
                "observation": seen.model_dump(mode="json"),
                "reward": reward.score,
                "done": done,
                "metadata": {"message": reward.message, **info},
            }
        assert ask("state") == ("state", env.state().model_dump(mode="json"))


def test_many_sockets_and_http_episodes_keep_apart(alone, http):
    seeds = range(30)
    plans = [wire_actions(keyword, "easy_classify", seed) for seed in seeds]
    ids = [http.post("/reset", json={"seed": seed}).json()["episode_id"] for seed in seeds]
    with ExitStack() as stack:
        sockets = [stack.enter_context(talking(alone)) for _ in seeds]
        for seed, ask in enumerate(sockets):
            ask("reset", {"seed": seed, "episode_id": "same"})
        for turn in zip(*plans, strict=True):
            for ask, id, action in zip(sockets, ids, turn, strict=True):
                ask("step", action)
                http.post("/step", json={"episode_id": id, "action": action})
        by_socket = [ask("state")[1]["final_score"] for ask in sockets]

    by_http = [http.get("/state", params={"episode_id": id}).json()["final_score"] for id in ids]
    assert by_socket == by_http == [play(keyword, "easy_classify", seed).final_score for seed in seeds]


@pytest.mark.parametrize(
    ("message", "code", "complaint"),
    [
        ({"raw": "{"}, "INVALID_JSON", "not JSON"),
        ({"raw": b"\xff"}, "INVALID_JSON", "not JSON"),
        ({"raw": "[" * 5000}, "INVALID_JSON", "not JSON"),
        ({"raw": "[]"}, "VALIDATION_ERROR", "JSON object"),
        ({"raw": " " * 300_000}, "VALIDATION_ERROR", "262144 bytes"),
        ({"type": "jump"}, "UNKNOWN_TYPE", "reset, step"),
        ({"type": "step"}, "VALIDATION_ERROR", "`action_type`"),
        ({"type": "step", "data": SPAM | {"category": "junk"}}, "VALIDATION_ERROR", "category: Input should"),
        ({"type": "step", "data": SPAM | {"email_id": "\ud800"}}, "INVALID_JSON", "not JSON"),
        ({"type": "reset", "data": {"task_id": "nope"}}, "VALIDATION_ERROR", "easy_classify, medium"),
        ({"type": "reset", "data": {"seed": "x"}}, "VALIDATION_ERROR", "seed: "),
        ({"type": "reset", "data": {"task": "hard_respond"}}, "VALIDATION_ERROR", "task: "),
    ],
)
def test_a_bad_message_leaves_the_socket_and_its_episode_as_they_were(alone, message, code, complaint):
    with talking(alone) as ask:
        ask("reset")
        ask("step", SPAM)
        before = ask("state")

        kind, error = ask(**message)

        assert (kind, error["code"]) == ("error", code)
        assert complaint in error["message"]
        assert ask("state") == before


def test_a_socket_takes_no_step_before_a_reset_or_after_the_end(alone):
    with talking(alone) as ask:
        assert "Reset first" in ask("step", SPAM)[1]["message"]
        ask("reset")
        ask("step", DONE)
        before = ask("state")

        assert "is over" in ask("step", SPAM)[1]["message"]
        assert ask("state") == before


def test_an_http_episode_outlasts_bad_requests(http):
    named = {"episode_id": "over http"}
    http.post("/reset?task_id=hard_respond", json=named)
    refusals = [
        http.post("/step", json={"action": SPAM}),
        http.post("/step", json={"action": SPAM, "episode_id": "other"}),
        http.post("/step", params=named, json=SPAM),
        http.post("/step", params=named, json={"action": {"action_type": "route"}}),
        http.post("/step", params=named, content="{"),
        http.post("/step", params=named, content=" " * 300_000),
        http.post("/reset", json=named | {"split": "dev"}),
    ]
    actions = wire_actions(perfect, "hard_respond")
    for action in actions:
        last = http.post("/step", params=named, json={"action": action}).json()
    refusals.append(http.post("/step", params=named, json={"action": SPAM}))

    assert [answer.status_code for answer in refusals] == [422, 404, 422, 422, 400, 413, 422, 409]
    assert all(answer.json().keys() == {"message", "code"} for answer in refusals)
    assert (last["done"], last["metadata"]["final_score"]) == (True, 1)
    assert http.get("/state", params=named).json()["step_count"] == len(actions)


def test_an_empty_reset_starts_the_fixed_easy_inbox(http):
    assert http.post("/reset").json()["observation"] == EmailTriageEnv().reset().model_dump(mode="json")


def test_a_full_server_drops_finished_and_idle_episodes_but_none_in_play():
    now = 0
    episodes, env = Episodes(capacity=2, idle_seconds=60, clock=lambda: now), EmailTriageEnv()
    episodes.add("playing", env)
    episodes.add("finished", env)
    with pytest.raises(Refusal, match="2 episodes are in play"):
        episodes.add("idle", env)

    episodes.finish("finished")
    episodes.add("idle", env)
    now = 60
    episodes.get("playing")
    episodes.add("new", env)

    assert episodes.get("playing") is episodes.get("new") is env
    for dropped in ("finished", "idle"):
        with pytest.raises(Refusal, match="no episode"):
            episodes.get(dropped)
