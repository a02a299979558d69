from tests.drive.cast import ADA, not_found
from tests.support.world import refusal

ON_NOTES = {"fileId": "notes", "fields": "*"}


def commented(drive, text, **body):
    return drive.comments().create(**ON_NOTES, body={"content": text, **body}).execute()


def test_a_new_comment_looks_as_recorded(world, ada):
    comment = commented(ada, "<b> @bob@example.com", quotedFileContent={"value": "Hello"})

    assert (len(comment["id"]), comment["id"][:4], comment["deleted"], comment["replies"]) == (
        11,
        "AAAB",
        False,
        [],
    )
    assert (comment["htmlContent"], comment["mentionedEmailAddresses"]) == (
        "&lt;b&gt; @bob@example.com",
        ["bob@example.com"],
    )
    assert comment["author"].keys() == {"kind", "displayName", "photoLink", "me"}
    assert comment["author"]["photoLink"].startswith("//")
    assert "resolved" not in comment
    assert ada.comments().get(**ON_NOTES, commentId=comment["id"]).execute() == comment
    assert world.changes() == [("added", "drive.comment", ADA)]


def test_d8_comments_need_fields_and_access(sam, bob):
    assert refusal(sam.comments().list(fileId="notes"))[:2] == (400, "required")
    assert refusal(sam.comments().create(**ON_NOTES, body={"content": " "}))[:2] == (400, "required")
    assert refusal(bob.comments().list(**ON_NOTES)) == not_found("notes")


def test_a_reply_resolves_and_reopens(sam, ada):
    thread = ON_NOTES | {"commentId": commented(ada, "Typo?")["id"]}
    assert (
        refusal(ada.comments().update(**thread, body={"content": "x", "resolved": True}))[1]
        == "fieldNotWritable"
    )

    for action, resolved in (("resolve", True), ("reopen", False)):
        sam.replies().create(**thread, body={"action": action}).execute()
        assert ada.comments().get(**thread).execute()["resolved"] is resolved

    assert [reply["action"] for reply in ada.replies().list(**thread).execute()["replies"]] == [
        "resolve",
        "reopen",
    ]


def test_only_its_author_edits_or_deletes(sam, ada):
    thread = ON_NOTES | {"commentId": commented(ada, "One")["id"]}
    reply = thread | {"replyId": sam.replies().create(**thread, body={"content": "Two"}).execute()["id"]}
    assert refusal(sam.comments().update(**thread, body={"content": "x"}))[0] == 403
    assert refusal(ada.replies().delete(**reply))[0] == 403

    assert ada.comments().update(**thread, body={"content": "Uno"}).execute()["content"] == "Uno"
    assert "createdTime" not in sam.replies().update(**reply, body={"content": "Dos"}).execute()
    assert ada.replies().get(**reply).execute()["content"] == "Dos"
    sam.replies().delete(**reply).execute()
    assert refusal(sam.replies().get(**reply))[0] == 404
    ada.comments().delete(**thread).execute()

    assert sam.comments().list(**ON_NOTES).execute()["comments"] == []
    [deleted] = sam.comments().list(**ON_NOTES, includeDeleted=True).execute()["comments"]
    assert (deleted["deleted"], "content" in deleted, deleted["replies"][0]["deleted"]) == (True, False, True)


def test_comments_are_paged_filtered_and_copied(sam):
    first, second, third = (commented(sam, text) for text in "abc")

    def texts(**parameters):
        return [
            comment["content"]
            for comment in sam.comments().list(**ON_NOTES | parameters).execute()["comments"]
        ]

    token = sam.comments().list(**ON_NOTES, pageSize=2).execute()["nextPageToken"]
    assert texts(pageToken=token) == texts(startModifiedTime=third["modifiedTime"]) == ["c"]
    sam.replies().create(**ON_NOTES, commentId=first["id"], body={"action": "resolve"}).execute()
    sam.replies().create(**ON_NOTES, commentId=second["id"], body={"content": "Open"}).execute()
    assert texts(fileId=sam.files().copy(fileId="notes", copyComments=True).execute()["id"]) == ["b", "c"]
