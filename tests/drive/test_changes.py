from tests.drive.cast import ADA, BOB, create, sharing, unsharing, updating
from tests.support.world import refusal


def start(drive):
    return drive.changes().getStartPageToken().execute()["startPageToken"]


def feed(drive, token, **parameters):
    changes = drive.changes().list(pageToken=token, **parameters).execute()["changes"]
    return [(change["fileId"], change.get("file", {}).get("name", "removed")) for change in changes]


def test_with_nothing_new_the_token_repeats(sam):
    token = start(sam)
    assert token.isdecimal()
    assert sam.changes().list(pageToken=token).execute() == {
        "kind": "drive#changeList",
        "newStartPageToken": token,
        "changes": [],
    }


def test_each_file_shows_once_as_it_now_is_and_in_pages(sam):
    token = start(sam)
    for file_id, name in (("notes", "a"), ("file001", "b"), ("notes", "c")):
        updating(sam, file_id, {"name": name}).execute()
    sam.files().delete(fileId="budget").execute()

    assert feed(sam, token) == [("file001", "b"), ("notes", "c"), ("budget", "removed")]
    assert feed(sam, token, includeRemoved=False) == [("file001", "b"), ("notes", "c")]
    assert feed(sam, sam.changes().list(pageToken=token, pageSize=2).execute()["nextPageToken"]) == [
        ("budget", "removed")
    ]


def test_a_feed_holds_only_what_its_user_can_or_could_read(sam, ada, bob):
    token = start(sam)
    create(sam, "Private")
    sharing(sam, "file001", BOB).execute()
    unsharing(sam, "projects", ADA).execute()

    assert feed(bob, token) == [("file001", "Agenda")]
    assert feed(bob, token, restrictToMyDrive=True) == []
    assert feed(ada, token) == [("projects", "removed"), ("budget", "removed"), ("notes", "removed")]


def test_a_file_left_open_by_link_is_removed_from_the_feed_but_can_be_shown(sam, ada):
    sharing(sam, "notes", "anyone").execute()
    token = start(sam)
    unsharing(sam, "projects", ADA).execute()

    last = ada.changes().list(pageToken=token, includeCorpusRemovals=True).execute()["changes"][-1]

    assert (last["removed"], last["file"]["name"]) == (True, "notes.txt")


def test_a_token_from_another_history_is_refused(world, sam):
    updating(sam, "notes", {"name": "shared past"}).execute()
    common, sibling = start(sam), world.fork().client("drive")
    updating(sam, "notes", {"name": "ours"}).execute()
    updating(sibling, "notes", {"name": "theirs"}).execute()
    ours = start(sam)

    assert feed(sibling, common) == [("notes", "theirs")]
    assert refusal(sibling.changes().list(pageToken=ours))[:2] == (410, "fullSyncRequired")
    world.reset()
    updating(sam, "notes", {"name": "another past"}).execute()
    assert refusal(sam.changes().list(pageToken=common))[0] == 410
    assert refusal(sam.changes().list(pageToken="garbage")) == (400, "invalid", "Invalid Value")
