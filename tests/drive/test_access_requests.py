import pytest

from drive.actions import proposals
from tests.drive.cast import BOB, DENIED, EVE, SAM, inbox, names, roles, sharing
from tests.support.world import refusal


@pytest.fixture
def asked(world):
    with world.writing():
        return {
            "fileId": "file001",
            "proposalId": proposals.request_access(EVE, "file001", "writer", message="Please").key,
        }


def test_a_request_reaches_the_owner_and_whoever_listens(world):
    heard = []

    def listen(proposal, approvers, **_):
        heard.append((proposal.requester, approvers))

    proposals.access_requested.connect(listen)
    with world.writing():
        proposals.request_access(EVE, "file001")
    proposals.access_requested.disconnect(listen)

    assert heard == [(EVE, [SAM])]
    assert [mail["subject"] for mail in inbox(world, SAM)] == ['Share request for "Agenda"']


def test_only_approvers_see_requests(sam, bob, asked):
    sharing(sam, "file001", BOB).execute()

    [listed] = sam.accessproposals().list(fileId="file001").execute()["accessProposals"]

    assert listed == sam.accessproposals().get(**asked).execute()
    assert (listed["requestMessage"], listed["rolesAndViews"]) == ("Please", [{"role": "writer"}])
    assert refusal(bob.accessproposals().list(fileId="file001")) == DENIED


def test_accepting_grants_the_role_that_the_approver_chose(world, sam, asked):
    assert refusal(sam.accessproposals().resolve(**asked, body={"action": "ACCEPT"}))[:2] == (400, "required")

    sam.accessproposals().resolve(
        **asked, body={"action": "ACCEPT", "role": ["commenter"], "sendNotification": True}
    ).execute()

    assert roles(sam, "file001")[EVE] == "commenter"
    assert len(inbox(world, EVE)) == 1
    assert refusal(sam.accessproposals().get(**asked))[0] == 404


def test_denying_grants_nothing_and_keeps_the_name_secret(world, sam, eve, asked):
    sam.accessproposals().resolve(**asked, body={"action": "DENY", "sendNotification": True}).execute()

    [mail] = inbox(world, EVE)
    assert "Agenda" not in mail["subject"] + mail["text"]
    assert names(eve) == []
