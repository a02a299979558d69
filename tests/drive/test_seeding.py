import pytest

from drive import mime
from tests.drive.cast import ADA, ALL_DRIVES, BOB, SAM, create, get, media, names, roles, sharing, updating
from worlds.errors import InvalidDocument
from worlds.kinds import KINDS
from worlds.models import Ref

EVERYTHING = """
now: 2026-04-07T12:00:00Z
groups: [{email: team@example.com, members: [bob@example.com]}]
users:
  - email: sam@example.com
    files:
      - ref: plan
        id: plan
        name: Plan
        parent: Projects
        markdown: "# Plan"
        description: For the board
        created: -9d
        modified: -1d
        modified_by: ada@example.com
        starred: true
        properties: {year: 2026}
        writers_can_share: false
        downloads: writers
        locked: {reason: Final}
        revisions: [{text: Draft, modified: -5d}]
        shared: [example.com, {ref: bobs, email: bob@example.com, role: commenter, expires: +2d}]
        comments: [{ref: typo, author: bob@example.com, text: Typo, quote: Plan, replies: [{action: resolve}]}]
        access_requests: [{ref: plea, by: eve@other.example, message: Please}]
      - {name: Projects, type: folder, color: "#4986e7", shared: {email: team@example.com, role: writer}}
      - {name: Hers, parent: Projects, owner: ada@example.com, tabs: {Q1: [[a, 1]], Q2: [[b, true]]}}
      - {name: Budget 2026.xlsx, rows: [[Desk, 120]], trashed: true}
      - {name: logo.png, base64: iVBORw==, indexable_text: logo, revisions: [{type: txt, text: x, keep_forever: true}]}
      - {id: offer, name: Offer.pdf, text: Ten percent, owner: vendor@else.example, shared: sam@example.com}
      - {name: To plan, target: plan}
      - {name: state.json, parent: appDataFolder, text: "{}"}
  - {email: ada@example.com, files: [{name: To Sam's plan, target: plan}]}
  - {email: bob@example.com}
drives:
  - id: legal
    name: Legal
    members: [{email: sam@example.com, role: organizer}, team@example.com]
    restrictions: {domain_users_only: true, downloads: writers}
    files: [{name: Contracts, type: folder}, {name: NDA, parent: Contracts, text: Hush}]
"""


def test_every_key_does_what_it_says(make_world):
    world = make_world(EVERYTHING)
    sam, bob = world.client("drive"), world.client("drive", BOB)

    plan = get(sam, "plan")
    assert (plan["createdTime"], plan["modifiedTime"]) == (
        "2026-03-29T12:00:00.000Z",
        "2026-04-06T12:00:00.000Z",
    )
    assert (plan["starred"], plan["lastModifyingUser"]["emailAddress"], plan["properties"]) == (
        True,
        ADA,
        {"year": "2026"},
    )
    assert roles(sam, "plan") == {
        SAM: "owner",
        BOB: "commenter",
        "team@example.com": "writer",
        "domain": "reader",
    }
    assert sorted(names(bob, **ALL_DRIVES)) == ["Contracts", "Hers", "NDA", "Plan", "Projects"]
    assert names(sam, q="sharedWithMe and fullText contains 'percent'") == ["Offer.pdf"]
    assert names(sam, q="trashed = true and fullText contains 'desk'") == ["Budget 2026.xlsx"]
    assert sam.files().get_media(fileId="offer").execute().startswith(b"%PDF")
    assert sam.comments().list(fileId="plan", fields="comments/resolved").execute() == {
        "comments": [{"resolved": True}]
    }
    assert world.changes() == []


def test_refs_name_objects_whose_fields_are_all_declared(make_world):
    with make_world(EVERYTHING).reading():
        kinds = [kind for name, kind in KINDS.items() if name.startswith("drive.")]
        items = {
            (kind.name, item.id, item.user): item.shape.keys() - kind.fields().keys()
            for kind in kinds
            for item in kind.items()
        }
        refs = set(Ref.objects.values_list("kind", "object_id", "user"))

    assert len(refs & items.keys()) == 4
    assert {kind for kind, _, _ in items} == {kind.name for kind in kinds}
    assert not any(items.values())


def test_an_export_loads_back_the_same_after_an_agents_work(make_world):
    world = make_world(EVERYTHING)
    sam = world.client("drive")
    upload = create(sam, "bytes", b"\0\xff\r\n", parents=["legal"])
    updating(sam, upload, {"name": "renamed"}, media_body=media(b"a\r\nb", mime.CSV)).execute()
    sharing(sam, create(sam, "Gift", mimeType=mime.SHEET), ADA, "owner", transferOwnership=True).execute()
    sam.files().copy(fileId="plan").execute()
    exported = world.export()

    twin = make_world(exported)

    assert twin.export() == exported
    for user in (SAM, ADA, BOB):
        ours, theirs = (
            one.client("drive", user)
            .files()
            .list(fields="*", orderBy="name", **ALL_DRIVES)
            .execute()["files"]
            for one in (world, twin)
        )
        assert [file | {"version": ""} for file in ours] == [file | {"version": ""} for file in theirs]


@pytest.mark.parametrize(
    ("files", "place", "words"),
    [
        ("{name: A, parent: nowhere}", "[0].parent", "No folder"),
        ("{name: A, type: folder, parent: A}", "[0].parent", "inside each other"),
        ("{name: A, type: folder}, {name: A, type: folder}, {name: B, parent: A}", "[2].parent", "Several"),
        ("{id: x, name: A}, {id: x, name: B}", "[1].id", "used twice"),
        ("{name: A, type: dok}", "[0].type", "is not doc"),
        ("{name: A, type: folder, text: x}", "[0]", "cannot have content"),
        ("{name: A, type: doc, rows: [[x]]}", "[0]", "take no rows"),
        ("{name: A, target: gone}", "[0].target", "no file"),
        ("{name: A, shared: [Bob]}", "[0].shared[0]", "domain is invalid"),
        ("{name: A, shared: [{email: b@x.com, expires: -1d}]}", "[0].shared[0]", "in the future"),
    ],
)
def test_a_fault_names_its_place(make_world, files, place, words):
    with pytest.raises(InvalidDocument) as caught:
        make_world(f"users: [{{email: a@x.com, files: [{files}]}}]")

    [fault] = caught.value.faults
    assert fault.place == f"users[0].files{place}"
    assert words in fault.message


@pytest.mark.parametrize(
    ("written", "stored"), [("\ufeffé\r\nb\rc", "é\nb\nc"), ("Ã©", "Ã©"), ("\x01\x02", "\x01\x02")]
)
def test_a_docs_text_loses_only_its_byte_order_mark_and_its_kind_of_line_end(make_world, written, stored):
    world = make_world({"users": [{"email": SAM, "files": [{"name": "Notes", "text": written}]}]})

    assert world.export()["users"][0]["files"][0]["text"] == stored
