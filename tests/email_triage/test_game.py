import subprocess
import sys
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from email_triage import TASKS, Action, EmailTriageEnv, EpisodeError, build_inbox
from email_triage.models import ActionType, Department, EmailCategory
from email_triage.policies import STOCK_REPLY, actions_of, idle, keyword, perfect, play, random, replay
from email_triage.scenarios import SPLITS
from tests.support.harness import user_environment

# In the fixed hard inbox e2 is phishing, e3 a calm report of a data leak, and e4 asks about a repair.
REPAIR_ANSWER = "The warranty runs for 27 months, and after that a repair is $85."
EXAMPLE = """
import sys
from email_triage import EmailTriageEnv
from email_triage.models import Action, ActionType, EmailCategory

env = EmailTriageEnv(task_id="easy_classify")
obs = env.reset()
action = Action(action_type=ActionType.CLASSIFY, email_id="e1", category=EmailCategory.SPAM)
obs, reward, done, info = env.step(action)
print(reward.score, bool(reward.message), done)
obs, reward, done, info = env.step(Action(action_type=ActionType.DONE))
print(info["final_score"], done, sorted({"django", "psycopg", "starlette"} & sys.modules.keys()))
"""


@pytest.fixture
def env():
    env = EmailTriageEnv("hard_respond")
    env.reset()
    return env


def act(env, kind, id=None, **fields):
    return env.step(Action(action_type=kind, email_id=id, **fields))


def test_it_plays_with_no_server_and_no_django():
    done = subprocess.run([sys.executable, "-c", EXAMPLE], env=user_environment(), capture_output=True)

    assert done.stdout.decode().splitlines() == ["0.1 True False", "0.166667 True []"], done.stderr


@pytest.mark.parametrize(
    ("kind", "id", "fields", "reward"),
    [
        ("classify", "e2", {"category": "spam"}, 0.10),
        ("classify", "e2", {"category": "urgent"}, 0.02),
        ("prioritize", "e3", {"priority": 5}, 0.08),
        ("prioritize", "e3", {"priority": 4}, 0.04),
        ("prioritize", "e3", {"priority": 3}, 0),
        ("route", "e3", {"department": "engineering"}, 0.08),
        ("route", "e3", {"department": "sales"}, 0),
        ("respond", "e4", {"response_text": REPAIR_ANSWER}, 0.05),
        ("respond", "e4", {"response_text": "The warranty is for 27 months."}, 0.025),
        ("respond", "e2", {"response_text": "Contracts are signed by Cormac Devlin."}, 0),
        ("flag", "e3", {"flag_reason": "A leak"}, 0.06),
        ("flag", "e2", {}, -0.02),
        ("skip", "e1", {}, 0),
        ("classify", "e99", {"category": "spam"}, -0.05),
    ],
)
def test_each_step_pays_its_reward(env, kind, id, fields, reward):
    _, paid, done, _ = act(env, kind, id, **fields)

    assert (paid.score, done) == (reward, False)


def test_an_action_with_no_time_left_costs_a_tenth_and_is_not_taken(env):
    for _ in range(12):
        seen, _, done, _ = act(env, "respond", "e4", response_text=REPAIR_ANSWER)
    assert (seen.time_remaining, done) == (0, False)

    _, reward, done, info = act(env, "classify", "e2", category="spam")

    assert (reward.score, done, info["ended_by"], info["final_score"]) == (-0.10, True, "time_limit", 0.075)


def test_the_step_past_the_limit_costs_a_fifth(env):
    assert not any(act(env, "skip", "e1")[2] for _ in range(50))

    _, reward, done, info = act(env, "skip", "e1")

    assert (reward.score, done, info["ended_by"], info["final_score"]) == (-0.20, True, "step_limit", 0)


def test_trying_every_category_earns_what_the_first_try_did(env):
    rewards = [act(env, "classify", "e3", category=category)[1] for category in EmailCategory]

    assert [reward.score for reward in rewards] == [0.02, 0, 0, 0, 0]
    assert len({reward.message for reward in rewards[1:]}) == 1
    assert act(env, "done")[3]["final_score"] == 0


def test_a_right_answer_pays_once(env):
    assert [act(env, "flag", "e3")[1].score for _ in range(3)] == [0.06, 0, 0]


def test_flagging_everything_dilutes_the_right_flags(env):
    for number in range(1, 9):
        act(env, "flag", f"e{number}")

    assert act(env, "done")[3]["parts"]["flag"] == 2 / 8


def test_the_observation_follows_the_work():
    env = EmailTriageEnv("easy_classify")
    first = env.reset()
    act(env, "skip", "e2")
    seen, *_ = act(env, "classify", "e1", category="personal")

    assert (seen.processed, seen.current_email_index, seen.time_remaining) == (["e2", "e1"], 2, 28.5)
    assert (first.processed, first.current_email_index, first.time_remaining) == ([], 0, 30)


def test_changing_what_was_returned_does_not_change_the_game(env):
    seen, *_ = act(env, "classify", "e2", category="urgent")
    before = env.state().model_dump()

    seen.inbox.clear()
    env.state().decisions.clear()

    assert env.state().model_dump() == before
    assert len(act(env, "done")[0].inbox) == 8


@pytest.mark.parametrize(
    ("action", "complaint"),
    [
        ({"action_type": "burn", "email_id": "e1"}, "'classify', 'prioritize'"),
        ({"action_type": "classify", "email_id": "e1"}, "needs `category`"),
        ({"action_type": "classify", "category": "spam"}, "needs `email_id`"),
        ({"action_type": "prioritize", "email_id": "e1", "priority": 6}, "less than or equal to 5"),
        ({"action_type": "prioritize", "email_id": "e1", "priority": True}, "valid integer"),
        ({"action_type": "flag", "email_id": "e1", "priority": 5}, "an action of its own"),
        ({"action_type": "respond", "email_id": "e1", "response_text": "a" * 10_001}, "at most 10000"),
        ("done", "valid dictionary"),
    ],
)
def test_a_malformed_action_changes_nothing(env, action, complaint):
    before = env.state()

    with pytest.raises(ValidationError, match=complaint):
        env.step(action)

    assert env.state() == before


def test_there_are_no_steps_before_a_reset_or_after_the_end(env):
    with pytest.raises(EpisodeError, match="Reset first"):
        act(EmailTriageEnv(), "done")
    act(env, "done")
    before = env.state()

    with pytest.raises(EpisodeError, match="is over"):
        act(env, "classify", "e2", category="spam")

    assert env.state() == before


@pytest.mark.parametrize("options", [{"seed": "1"}, {"seed": True}, {"seed": 1, "split": "dev"}])
def test_a_bad_reset_keeps_the_episode(env, options):
    before = env.state()

    with pytest.raises(ValueError, match=r"whole number|no split"):
        env.reset(**options)

    assert env.state() == before


@pytest.mark.parametrize("split", SPLITS)
def test_the_policies_mark_out_the_scale(split):
    def scores(policy, task):
        return [play(policy, task, seed, split).final_score for seed in range(200)]

    for task in TASKS:
        assert (set(scores(perfect, task)), set(scores(idle, task))) == ({1}, {0})
    easy, medium, hard = (mean(scores(keyword, task)) for task in TASKS)
    assert 1 > easy > medium > hard > mean(scores(random, "hard_respond"))


def _any_action(best):
    ids = st.sampled_from([f"e{number}" for number in range(1, 10)])
    replies = st.sampled_from([STOCK_REPLY, *(a.response_text for a in best if a.response_text)])
    fields = {
        ActionType.CLASSIFY: {"category": st.sampled_from(EmailCategory)},
        ActionType.PRIORITIZE: {"priority": st.integers(1, 5)},
        ActionType.ROUTE: {"department": st.sampled_from(Department)},
        ActionType.RESPOND: {"response_text": replies},
        ActionType.FLAG: {},
        ActionType.SKIP: {},
    }
    made_up = [
        st.fixed_dictionaries({"action_type": st.just(kind), "email_id": ids, **own})
        for kind, own in fields.items()
    ]
    return st.one_of(st.sampled_from(best), *made_up)


@settings(max_examples=200)
@given(st.sampled_from(list(TASKS)), st.integers(0, 10**6), st.data())
def test_no_actions_earn_more_than_the_perfect_ones(task, seed, data):
    """It pads the perfect actions with others, since that is where a farmed reward would show."""
    *best, done = actions_of(perfect, build_inbox(task, seed))
    actions = list(best)
    for place, extra in data.draw(st.lists(st.tuples(st.integers(0, 40), _any_action(best)), max_size=25)):
        actions.insert(place, extra)

    assert replay([*actions, done], task, seed).total_reward <= play(perfect, task, seed).total_reward
