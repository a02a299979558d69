import json

import pytest

from tests.living.office import ADA, SAM, subjects
from tests.support.world import http
from worlds.tools.calling import call_tool, menu_for

LATER = (
    f"timeline: [{{at: +3h, mail: {{from: {ADA}, to: {SAM}, subject: News}}}}]\nfaults: [{{method: 'w*'}}]"
)


def by_tool(world, arguments):
    return json.loads(call_tool(menu_for(world.token()), "wait", arguments).text)


def by_route(world, arguments):
    return world.request("POST", "/wait", json=arguments).json()


@pytest.mark.parametrize("wait", [by_tool, by_route])
def test_an_agent_waits_for_a_span_or_the_next_event(office, wait):
    world = office(LATER, toolsets=["wait"])

    assert wait(world, {"duration": "1h"}) == {"now": "2026-04-07T13:00:00Z", "waited_seconds": 3600}
    assert wait(world, {"duration": "1h", "until_event": True})["now"] == "2026-04-07T14:00:00Z"
    assert wait(world, {"duration": "1d", "until_event": True})["now"] == "2026-04-07T15:00:00Z"
    assert wait(world, {"until_event": True})["waited_seconds"] == 0
    assert [call.method for call in world.calls()] == ["wait", "wait", "world.mail", "wait", "wait"]
    assert subjects(world) == ["Kick-off", "News"]


def test_waiting_is_offered_only_by_name(office):
    plain, patient = office(), office(toolsets=["default", "wait"])

    assert menu_for(patient.token()).listed.keys() - {"wait"} == menu_for(plain.token()).listed.keys()
    assert call_tool(menu_for(plain.token()), "wait", {"duration": "1h"}).is_error
    assert by_route(plain, {"duration": "1h"})["error"]["code"] == 403
    assert plain.export()["now"] == "2026-04-07T12:00:00Z"


@pytest.mark.parametrize(
    "body", [b"", b"[", b'{"duration": "soon"}', b'{"duration": "9999999d"}', b'{"for": "1h"}']
)
def test_a_bad_wait_is_refused_and_moves_nothing(office, body):
    world = office(LATER, toolsets=["wait"])

    assert world.request("POST", "/wait", content=body).status_code == 400
    assert world.export()["now"] == "2026-04-07T12:00:00Z"


def test_waiting_needs_a_worlds_token(server):
    assert http.post(f"{server}/wait", json={"duration": "1h"}).status_code == 401
