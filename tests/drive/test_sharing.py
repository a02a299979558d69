import pytest

from drive.grantees import permission_id
from tests.drive.cast import (
    ADA,
    BOB,
    DENIED,
    EVE,
    SAM,
    TEAM,
    create,
    get,
    inbox,
    names,
    not_found,
    roles,
    sharing,
    unsharing,
    updating,
)
from tests.support.world import refusal


def test_a_share_is_stored_enforced_and_announced(world, sam, bob):
    assert refusal(bob.files().get(fileId="file001")) == not_found("file001")

    answer = sharing(sam, "file001", "Bob@Example.com", emailMessage="For <b>Monday</b>").execute()

    assert answer == {"kind": "drive#permission", "id": permission_id(BOB), "type": "user", "role": "reader"}
    assert roles(sam, "file001") == {SAM: "owner", BOB: "reader"}
    assert names(bob, q="sharedWithMe") == ["Agenda"]
    seen = get(bob, "file001")
    assert seen["sharingUser"]["emailAddress"] == SAM
    assert not {"parents", "permissions"} & seen.keys()
    [notice] = inbox(world, BOB)
    assert (notice["subject"], notice["derived"]) == ('Document shared with you: "Agenda"', True)
    assert "For <b>Monday</b>" in notice["text"]
    assert seen["webViewLink"] in notice["text"]


def test_a_share_is_one_change_in_the_diff_and_none_once_undone(world, sam):
    sharing(sam, "projects", BOB, sendNotificationEmail=False).execute()

    [added] = world.diff()["added"]
    assert world.changes() == [("added", "drive.permission", SAM)]
    wanted = {"fileId": "projects", "fileName": "Projects", "emailAddress": BOB, "derived": False}
    assert added["after"].items() >= wanted.items()
    assert {"kind": "drive.permission", "id": added["id"], "user": SAM, "access": "wrote"} in world.calls()[
        0
    ].touched

    assert unsharing(sam, "projects", BOB).execute() == ""
    assert world.changes() == []


@pytest.mark.parametrize(("role", "allowed"), [("reader", 0), ("commenter", 1), ("writer", 3)])
def test_each_role_can_do_what_its_capabilities_say(sam, bob, role, allowed):
    sharing(sam, "file001", BOB, role).execute()
    attempts = {
        "canComment": bob.comments().create(fileId="file001", body={"content": "Hm"}, fields="id"),
        "canRename": updating(bob, "file001", {"name": "Mine"}),
        "canShare": sharing(bob, "file001", EVE),
        "canTrash": updating(bob, "file001", {"trashed": True}),
        "canDelete": bob.files().delete(fileId="file001"),
    }
    flags = get(bob, "file001")["capabilities"]

    assert [name for name in attempts if flags[name]] == list(attempts)[:allowed]
    for name, attempt in attempts.items():  # D15
        assert attempt.execute() if flags[name] else refusal(attempt) == DENIED


def test_a_group_share_reaches_and_notifies_its_members(world, sam, bob, eve):
    assert sharing(sam, "projects", TEAM).execute()["type"] == "group"

    assert sorted(names(bob)) == ["Budget", "Projects", "notes.txt"]
    assert [mail["subject"] for mail in inbox(world, BOB)] == ['Folder shared with you: "Projects"']
    assert names(eve) == []


def test_a_link_opens_a_folder_but_no_search_finds_it(sam, eve):
    assert sharing(sam, "projects", "anyone").execute()["id"] == "anyoneWithLink"

    assert get(eve, "notes")["name"] == "notes.txt"
    assert names(eve, q="'projects' in parents") == ["Budget", "notes.txt"]
    for query in ("", "not 'root' in parents", "visibility = 'anyoneWithLink'", "fullText contains 'hello'"):
        assert names(eve, q=query) == []


def test_a_discoverable_file_is_found_in_its_domain_only(sam, bob, eve):
    sharing(sam, "file001", "example.com", body={"allowFileDiscovery": True}).execute()
    sharing(sam, "notes", "example.com").execute()

    assert names(bob) == []
    assert names(bob, corpora="domain") == names(bob, q="visibility = 'domainCanFind'") == ["Agenda"]
    assert get(bob, "notes")["id"] == "notes"
    assert refusal(eve.files().get(fileId="file001")) == not_found("file001")


def test_inherited_access_can_be_raised_but_not_lowered_or_removed(sam):
    sharing(sam, "projects", BOB, "commenter").execute()
    where = {"fileId": "notes", "permissionId": permission_id(BOB)}

    assert refusal(sam.permissions().delete(**where))[:2] == (403, "cannotDeletePermission")
    assert (
        refusal(sam.permissions().update(**where, body={"role": "reader"}))[1]
        == "cannotModifyInheritedPermission"
    )
    assert sam.permissions().update(**where, body={"role": "writer"}).execute()["role"] == "writer"
    assert sam.permissions().get(**where, fields="permissionDetails").execute()["permissionDetails"] == [
        {"permissionType": "file", "role": "commenter", "inherited": True},
        {"permissionType": "file", "role": "writer", "inherited": False},
    ]
    sam.permissions().delete(**where).execute()
    assert roles(sam, "notes")[BOB] == "commenter"


def test_the_owners_permission_is_as_google_shows_it(sam):
    [owner] = get(sam, "file001")["permissions"]
    [listed] = sam.files().list(q="name = 'Agenda'", fields="files(permissions)").execute()["files"]

    assert (len(owner["id"]), owner["deleted"], owner["pendingOwner"]) == (20, False, False)
    assert owner["id"] == sam.about().get(fields="user").execute()["user"]["permissionId"]
    assert [(d["role"], d["inherited"]) for d in owner.pop("permissionDetails")] == [
        ("writer", True),
        ("owner", False),
    ]
    assert listed["permissions"] == [owner]
    assert refusal(unsharing(sam, "file001", SAM))[:2] == (403, "cannotRemoveOwner")


def test_permissions_come_in_pages(sam):
    sharing(sam, "projects", BOB).execute()
    first = sam.permissions().list(fileId="notes", pageSize=2).execute()
    second = sam.permissions().list(fileId="notes", pageSize=2, pageToken=first["nextPageToken"]).execute()

    assert [found["id"] for found in first["permissions"] + second["permissions"]] == sorted(
        map(permission_id, (SAM, ADA, BOB))
    )
    assert "nextPageToken" not in second


def test_access_expires_by_the_worlds_clock_and_that_is_no_change(world, sam, bob):
    sharing(
        sam, "projects", BOB, body={"expirationTime": "2026-04-08T12:00:00Z"}, sendNotificationEmail=False
    ).execute()
    world.advance("23h")
    assert len(names(bob)) == 3

    world.advance("1h")

    assert names(bob) == []
    assert refusal(bob.files().get(fileId="notes")) == not_found("notes")
    assert BOB not in roles(sam, "projects")
    assert world.changes() == [("added", "drive.permission", SAM)]


def test_an_expiry_that_was_removed_does_not_fire(world, sam, bob):
    sharing(sam, "file001", BOB, body={"expirationTime": "2026-04-08T12:00:00Z"}).execute()
    sam.permissions().update(
        fileId="file001", permissionId=permission_id(BOB), body={}, removeExpiration=True
    ).execute()
    world.advance("2d")
    assert names(bob) == ["Agenda"]


def test_d24_bad_shares_are_refused_and_store_nothing(world, sam):
    for whom, role, body, parameters, expected in [
        (BOB, "reader", {"expirationTime": "2026-04-01T00:00:00Z"}, {}, (400, "invalid")),
        (BOB, "reader", {"expirationTime": "2027-05-01T00:00:00Z"}, {}, (400, "invalid")),
        (BOB, "reader", {"expirationTime": "soon"}, {}, (400, "invalid")),
        ("anyone", "reader", {"expirationTime": "2026-05-01T00:00:00Z"}, {}, (403, "cannotSetExpiration")),
        ("anyone", "reader", {}, {"sendNotificationEmail": True}, (403, "forbidden")),
        ("anyone", "reader", {"emailAddress": BOB}, {}, (400, "invalid")),
        (BOB, "owner", {}, {"transferOwnership": True, "sendNotificationEmail": False}, (403, "forbidden")),
        (EVE, "owner", {}, {"transferOwnership": True}, (403, "ownershipChangeAcrossDomainNotPermitted")),
        (BOB, "editor", {}, {}, (400, "invalid")),
        (BOB, "", {}, {}, (400, "required")),
        (BOB, "organizer", {}, {}, (403, "organizerOnNonTeamDriveNotSupported")),
        ("not an@address", "reader", {}, {}, (400, "invalid")),
        (SAM, "reader", {}, {}, (403, "cannotRemoveOwner")),
        (BOB, "reader", {}, {"useDomainAdminAccess": True}, (501, "notImplemented")),
    ]:
        assert refusal(sharing(sam, "file001", whom, role, body, **parameters))[:2] == expected, (
            whom,
            role,
            body,
        )
    assert world.changes() == []


def test_d22_a_transfer_needs_its_flag_and_leaves_the_old_owner_a_writer(world, sam, bob):
    message = "The transferOwnership parameter must be enabled when the permission role is 'owner'."
    assert refusal(sharing(sam, "file001", BOB, "owner")) == (403, "forbidden", message)

    sharing(sam, "file001", BOB, "owner", transferOwnership=True, moveToNewOwnersRoot=True).execute()

    assert roles(bob, "file001") == {BOB: "owner", SAM: "writer"}
    assert names(bob, q="'root' in parents") == ["Agenda"]
    assert refusal(sam.files().delete(fileId="file001")) == DENIED
    [change] = world.diff()["changed"]
    assert (change["before"]["owner"], change["after"]["owner"]) == (SAM, BOB)
    assert all(
        added["after"]["derived"] for added in world.diff()["added"] if added["kind"] == "drive.permission"
    )


def test_d23_between_consumer_accounts_the_new_owner_must_accept(make_world):
    world = make_world("users: [{email: a@gmail.com, files: [{id: f, name: F}]}, {email: b@gmail.com}]")
    giver, heir = world.client("drive"), world.client("drive", "b@gmail.com")
    accepting = {"fileId": "f", "permissionId": permission_id("b@gmail.com"), "body": {"role": "owner"}}
    refused = refusal(sharing(giver, "f", "b@gmail.com", "owner", transferOwnership=True))
    assert refused[:2] == (403, "consentRequiredForOwnershipTransfer")
    sharing(giver, "f", "b@gmail.com", "writer").execute()
    assert refusal(heir.permissions().update(**accepting, transferOwnership=True)) == DENIED

    sharing(giver, "f", "b@gmail.com", "writer", {"pendingOwner": True}).execute()
    assert get(heir, "f")["capabilities"]["canAcceptOwnership"]
    heir.permissions().update(**accepting, transferOwnership=True).execute()

    assert roles(heir, "f") == {"a@gmail.com": "writer", "b@gmail.com": "owner"}


def test_an_owner_can_stop_editors_sharing_and_readers_copying(sam, ada, bob):
    sharing(sam, "notes", BOB).execute()
    updating(sam, "notes", {"writersCanShare": False, "copyRequiresWriterPermission": True}).execute()

    assert refusal(sharing(ada, "notes", EVE)) == DENIED
    assert refusal(updating(ada, "notes", {"writersCanShare": True})) == DENIED
    assert refusal(bob.files().get_media(fileId="notes"))[:2] == (403, "cannotDownloadFile")
    assert refusal(bob.files().copy(fileId="notes"))[:2] == (403, "cannotCopyFile")
    assert refusal(bob.permissions().list(fileId="notes")) == DENIED
    assert ada.files().get_media(fileId="notes").execute() == b"Hello_world again"


def test_a_locked_file_cannot_be_renamed_until_it_is_unlocked(sam, ada):
    lock = {"readOnly": True, "reason": "Signed", "ownerRestricted": True}
    updating(sam, "notes", {"contentRestrictions": [lock]}).execute()
    unlock = {"contentRestrictions": [{"readOnly": False}]}

    assert get(ada, "notes")["contentRestrictions"][0].items() >= lock.items()
    assert refusal(updating(sam, "notes", {"name": "x"})) == refusal(updating(ada, "notes", unlock)) == DENIED
    updating(sam, "notes", unlock).execute()
    assert updating(ada, "notes", {"name": "x"}).execute()["name"] == "x"


def test_narrow_scopes_reach_only_their_part(world, sam):
    own, metadata, hidden = (
        world.client("drive", SAM, [scope])
        for scope in ("drive.file", "drive.metadata.readonly", "drive.appdata")
    )
    create(own, "made.txt", b"x")
    create(hidden, "config.json", b"{}", parents=["appDataFolder"])

    assert names(own) == ["made.txt"]
    assert refusal(own.files().get(fileId="notes")) == not_found("notes")
    assert refusal(metadata.files().get_media(fileId="notes"))[:2] == (403, "appNotAuthorizedToFile")
    assert names(hidden, spaces="appDataFolder") == ["config.json"]
    assert refusal(hidden.files().list())[:2] == (403, "insufficientScopes")
    assert "config.json" not in names(sam)
