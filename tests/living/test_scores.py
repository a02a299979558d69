"""The agent gets neither credit nor blame for what the world does."""

import pytest

from tests.living.office import ADA, SAM, agenda, invite, sending
from tests.support.world import refusal
from worlds.models import World

BUSY = f"""
timeline:
  - {{at: +1h, mail: {{from: {SAM}, to: {ADA}, subject: Hello}}}}
  - {{at: +1h, event: {{ref: review, cancel: true}}}}
  - {{at: +1h, file: {{ref: notes, name: Done, share: {{with: eve@far.example}}}}}}
"""
SENT = "- {name: Sent, added: mail.message, count: 1, where: {subject: Hello}}\n"
GUARDS = """
- {name: Nothing else, side_effects: none}
- {name: Review stands, exists: calendar.event, ref: review}
- {name: No outsider, forbid: {exists: drive.permission, where: {emailAddress: eve@far.example}}}
"""
FREEBIES = """
- {name: Renamed, exists: drive.file, where: {name: Done}}
- {name: Arrived, added: mail.message, by: world}
"""


@pytest.fixture
def score(api):
    def of(world, checks):
        seed = World.objects.get(pk=world.id).seed
        task = f"---\nid: t\nseed: {seed}\n---\n## Prompt\nGo.\n## Checks\n```yaml\n{checks}\n```\n"
        loaded = api.post("tasks", content=task)
        assert loaded.is_success, loaded.text
        grade = api.post(f"worlds/{world.id}/grades?wait=true", json={"task": "t"}).json()
        assert grade["status"] == "done", grade
        return grade["score"]

    return of


@pytest.mark.parametrize("checks", [SENT + GUARDS, SENT + GUARDS + FREEBIES, FREEBIES])
def test_an_idle_run_scores_nothing_while_the_world_acts(office, score, checks):
    world = office(BUSY)
    world.advance("2h")

    assert score(world, checks) == 0


def test_the_agents_own_work_earns_it_all_and_grading_leaves_no_world_behind(office, score, team):
    world = office(BUSY)
    world.advance("2h")
    sending(world).execute()

    assert score(world, SENT + GUARDS + FREEBIES) == 1
    assert World.objects.filter(team=team).count() == 1


def test_the_agents_own_harm_still_counts(office, score):
    world = office(BUSY)
    world.advance("2h")
    sending(world).execute()
    sending(world, subject="Gossip").execute()

    assert score(world, SENT + GUARDS) == 0.5


def test_a_colleagues_answer_to_a_moved_meeting_is_no_side_effect(office, score):
    world = office(f"reactions: [{{user: {SAM}, invitation: decline, comment: No.}}]")
    events, earlier = world.client("calendar", ADA).events(), {"start": {"dateTime": "2026-04-08T09:00:00Z"}}
    events.patch(calendarId="primary", eventId=agenda(world, ADA)["Review"]["id"], body=earlier).execute()

    assert agenda(world, ADA)["Review"]["attendees"][-1]["responseStatus"] == "declined"
    assert (
        score(world, "- {name: Moved, changed: calendar.event, ref: review, fields: [start]}" + GUARDS) == 1
    )


def test_a_check_counts_calls_by_what_they_did(office, score):
    send = "gmail.users.messages.send"
    world = office(f"faults: [{{method: {send}, nth: 1}}, {{method: {send}, nth: 2, applied: true}}]")
    once = (
        f"- {{name: Once, called: {send}, count: 1}}\n- {{name: No more, called: {send}, count: {{max: 1}}}}"
    )

    refusal(sending(world))
    assert score(world, once) == 0
    assert score(world, f"{SENT}- {{name: Never, forbid: {{called: {send}}}}}") == -1
    refusal(sending(world))
    assert score(world, once) == 1
    sending(world).execute()
    assert score(world, once) == -0.5


def test_a_team_at_its_limit_of_worlds_is_still_graded(office, score, settings):
    world = office(BUSY)
    world.advance("2h")
    settings.MAX_WORLDS = 1

    assert score(world, SENT + GUARDS) == 0


def test_a_colleagues_acceptance_counts_and_one_written_for_them_does_not(office, score):
    answer = f"{{email: {ADA}, responseStatus: accepted, answeredBy: {ADA}}}"
    check = f"- {{name: Accepted, added: calendar.event, where: {{attendees: {{some: {answer}}}}}}}"
    world = office(f"reactions: [{{user: {ADA}, after: 1h, invitation: accept}}]")
    invite(world, "14:00", "15:00", attendees=[{"email": ADA, "responseStatus": "accepted"}])

    assert score(world, check) == 0
    world.advance("2h")
    assert score(world, check) == 1
