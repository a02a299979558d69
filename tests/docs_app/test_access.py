"""Who may open a Doc, whole batches, and revisions."""

import pytest

from drive import mime
from tests.docs_app.cast import ADA, BOB, EVE, Doc, insert, replace
from tests.drive.cast import create
from tests.support.world import refusal

NO_PERMISSION = (403, "PERMISSION_DENIED", "The caller does not have permission")
NOT_FOUND = (404, "NOT_FOUND", "Requested entity was not found.")
OFFICE = "This operation is not supported for this document. The document must not be an Office file."


def test_one_bad_request_undoes_the_batch_and_is_named(plan, world):
    before = plan.get()

    bad_index = refusal(plan.updating(insert("a", 1), insert("b", 999)))

    assert bad_index[2].startswith("Invalid requests[1].insertText: Index 999 ")
    assert refusal(plan.updating({}))[2] == "Invalid requests[0]: No request set."
    assert refusal(plan.updating())[2] == "Must specify at least one request."
    assert plan.get() == before
    assert world.changes() == []


def test_what_is_not_emulated_is_a_501_that_names_it(plan):
    status, _, message = refusal(plan.updating(insert("a", 1), {"insertPerson": {}}))

    assert (status, "insertPerson" in message) == (501, True)
    assert refusal(plan.updating(insert("a"), writeControl={"writeMode": "SUGGEST"}))[0] == 501
    assert refusal(plan.api.get(documentId="plan", commentsViewMode="COMMENTS_VIEW_MODE_INCLUDED"))[0] == 501


@pytest.mark.parametrize(
    ("file_id", "answer"),
    [
        ("nothing", NOT_FOUND),
        ("sheet", NOT_FOUND),
        ("word", (400, "FAILED_PRECONDITION", OFFICE)),
        ("folder", (400, "INVALID_ARGUMENT", "Request contains an invalid argument.")),
    ],
)
def test_an_id_of_the_wrong_kind(plan, file_id, answer):
    assert refusal(plan.api.get(documentId=file_id)) == answer


@pytest.mark.parametrize("content_type", ["application/pdf", mime.XLSX])
def test_an_upload_that_is_no_word_file_is_an_invalid_argument(plan, world, content_type):
    upload = create(world.client("drive"), "Scan", b"scan", content_type)

    answer = refusal(plan.api.get(documentId=upload))

    assert answer == (400, "INVALID_ARGUMENT", "Request contains an invalid argument.")


def test_sharing_and_locks_decide_who_reads_and_writes(world):
    writer, reader, stranger = (Doc(world, "plan", user) for user in (ADA, BOB, EVE))

    writer.update(insert("Hello. ", 1))

    assert reader.text().startswith("Hello. ")
    assert "revisionId" not in reader.get()
    assert refusal(reader.updating(insert("x", 999))) == NO_PERMISSION
    assert refusal(stranger.api.get(documentId="plan")) == NO_PERMISSION
    lock = {"contentRestrictions": [{"readOnly": True}]}
    world.client("drive").files().update(fileId="plan", body=lock).execute()
    assert refusal(writer.updating(insert("x"))) == NO_PERMISSION


def test_scopes(world):
    own = Doc(world, scopes=["drive.file"])
    own.update(insert("Mine"))

    assert refusal(own.api.get(documentId="plan")) == NOT_FOUND
    assert Doc(world, "plan", scopes=["documents.readonly"]).get()["title"] == "Plan"
    assert refusal(Doc(world, "plan", scopes=["documents.readonly"]).updating(insert("x")))[0] == 403
    assert (
        refusal(Doc(world, "plan", scopes=["documents.readonly", "drive.file"]).updating(insert("x")))
        == NOT_FOUND
    )
    assert refusal(world.client("drive", scopes=["documents"]).files().get(fileId="plan"))[0] == 403


def test_a_write_can_require_the_revision_that_was_read(plan):
    read = plan.get()["revisionId"]

    answer = plan.updating(replace("no such text", "x"), writeControl={"requiredRevisionId": read}).execute()

    assert answer["writeControl"]["requiredRevisionId"] == plan.get()["revisionId"] != read
    for stale in (read, "2"):
        assert refusal(plan.updating(insert("x"), writeControl={"requiredRevisionId": stale}))[2] == (
            f"The required revision ID '{stale}' does not match the latest revision."
        )
    assert "too far behind" in refusal(plan.updating(insert("x"), writeControl={"targetRevisionId": read}))[2]
    plan.update(insert("x"), writeControl={"targetRevisionId": plan.get()["revisionId"]})


def test_a_document_has_a_largest_size(doc, settings):
    settings.MAX_DOC_CHARACTERS = 100
    doc.update(insert("a" * 98))

    assert "100 characters (WORLDS_MAX_DOC_CHARACTERS)" in doc.refused(insert("a"))
    assert "WORLDS_MAX_DOC_CHARACTERS" in doc.refused(replace("a", "aa"))


def test_forks_give_the_same_ids(world):
    answers = []
    for fork in (world.fork(), world.fork()):
        doc = Doc(fork, "plan")
        doc.update(insert("\nMore", 20), {"createHeader": {"type": "DEFAULT"}})
        answers.append(doc.get())

    assert answers[0] == answers[1]
