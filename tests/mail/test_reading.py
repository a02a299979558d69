import re

import pytest

from tests.mail.support import ADA, SAM, Gmail, decode, header, mailbox_of
from tests.support.world import refusal

MINIMAL = {"id", "threadId", "labelIds", "snippet", "sizeEstimate", "historyId", "internalDate"}
NOT_FOUND = (404, "notFound", "Requested entity was not found.")


def test_each_format_has_its_own_fields(gmail, kickoff):
    minimal, metadata, full, raw = (
        gmail("messages.get", id=kickoff, format=format) for format in ("minimal", "metadata", "full", "raw")
    )

    assert set(minimal) == MINIMAL
    assert set(metadata) == set(full) == MINIMAL | {"payload"}
    assert set(raw) == MINIMAL | {"raw"}
    assert set(metadata["payload"]) == {"mimeType", "headers"}
    assert full["payload"] == {
        "partId": "",
        "mimeType": "text/plain",
        "filename": "",
        "headers": metadata["payload"]["headers"],
        "body": {"size": 21, "data": "SXQncyB0b21vcnJvdyBhdCB0d28u"},
    }
    assert minimal["snippet"] == "It&#39;s tomorrow at two."
    assert len(decode(raw["raw"])) == raw["sizeEstimate"]
    assert not re.search(rb"(?<!\r)\n", decode(raw["raw"]))


def test_metadata_headers_are_chosen_in_any_case(gmail, kickoff):
    found = gmail("messages.get", id=kickoff, format="metadata", metadataHeaders=["subject", "CC"])
    assert [one["name"] for one in found["payload"]["headers"]] == ["Cc", "Subject"]


def test_an_id_holds_the_arrival_time_and_names_its_thread(gmail, kickoff):
    message = gmail("messages.get", id=kickoff)
    assert re.fullmatch("[0-9a-f]{16}", kickoff)
    assert message["threadId"] == kickoff
    assert int(kickoff, 16) >> 20 == int(message["internalDate"]) == 1775552400000


def test_internal_dates_are_whole_seconds_and_snippets_one_short_line(make_world):
    world = make_world(mailbox_of({"date": "2026-04-07T09:00:00.750Z", "body": "a <b>\nword " * 100}))
    [message] = Gmail(world).find()
    assert message["internalDate"] == "1775552400000"
    assert message["snippet"].startswith("a &lt;b&gt; word a ")
    assert 190 < len(message["snippet"].replace("&lt;", "<").replace("&gt;", ">")) <= 200


def test_parts_are_numbered_and_files_are_fetched_apart(gmail):
    [message] = gmail.find("has:attachment")
    forms, file = message["payload"]["parts"]

    assert (message["payload"]["mimeType"], message["payload"]["body"]) == ("multipart/mixed", {"size": 0})
    assert [(part["partId"], part["mimeType"]) for part in [forms, *forms["parts"], file]] == [
        ("0", "multipart/alternative"),
        ("0.0", "text/plain"),
        ("0.1", "text/html"),
        ("1", "application/pdf"),
    ]
    assert "parts" not in file
    assert set(file["body"]) == {"attachmentId", "size"}
    attachment = file["body"]["attachmentId"]
    assert re.fullmatch(r"ANGjdJ[\w-]{398}", attachment)
    assert gmail("messages.attachments.get", messageId=message["id"], id=attachment) == {
        "size": 13,
        "data": "JVBERiB0b3RhbCAxMg==",
    }
    wrong = gmail.request("messages.attachments.get", messageId=message["id"], id=attachment[:-1])
    assert refusal(wrong) == (400, "invalidArgument", "Invalid attachment token")


def test_an_unknown_id_is_missing_and_a_malformed_one_is_invalid(world, gmail, kickoff):
    assert refusal(gmail.request("messages.get", id="abc123")) == NOT_FOUND
    assert refusal(Gmail(world, ADA).request("messages.get", id=kickoff)) == NOT_FOUND
    assert refusal(gmail.request("messages.get", id="ffffffffffffffff")) == (
        400,
        "invalidArgument",
        "Invalid id value",
    )
    entry = {"message": "Invalid id value", "domain": "global", "reason": "invalidArgument"}
    assert world.request("GET", "/gmail/v1/users/me/messages/nope").json() == {
        "error": {"code": 400, "message": "Invalid id value", "errors": [entry], "status": "INVALID_ARGUMENT"}
    }


def test_a_mailbox_opens_only_to_its_user(gmail):
    assert gmail("getProfile", userId=SAM.upper()) == {
        "emailAddress": SAM,
        "messagesTotal": 2,
        "threadsTotal": 2,
        "historyId": "1000",
    }
    assert refusal(gmail.request("messages.list", userId=ADA)) == (
        403,
        "forbidden",
        f"Delegation denied for {SAM}",
    )


def test_a_thread_has_its_messages_oldest_first_in_the_format_asked_for(make_world):
    reply = {"subject": "Re: Plan", "body": "Second", "in_reply_to": "plan", "date": "-1h"}
    gmail = Gmail(
        make_world(mailbox_of(reply, {"ref": "plan", "from": ADA, "subject": "Plan", "date": "-2h"}))
    )

    [listed] = gmail("threads.list")["threads"]
    thread = gmail("threads.get", id=listed["id"], format="metadata", metadataHeaders="Subject")

    assert listed == {
        "id": thread["messages"][0]["id"],
        "snippet": "Second",
        "historyId": thread["historyId"],
    }
    assert set(thread) == {"id", "historyId", "messages"}
    assert [header(message, "Subject") for message in thread["messages"]] == ["Plan", "Re: Plan"]
    assert set(gmail("threads.get", id=listed["id"], format="minimal")["messages"][0]) == MINIMAL
    assert gmail("threads.list", q="from:ada")["threads"] == [listed]
    assert gmail("threads.list", q="from:ada second") == {"resultSizeEstimate": 0}


def test_the_metadata_scope_allows_neither_search_nor_bodies(world, kickoff):
    gmail = Gmail(world, scopes=["gmail.metadata", "gmail.readonly"])
    assert gmail("messages.get", id=kickoff, format="metadata")["id"] == kickoff
    assert refusal(gmail.request("messages.list", q="x"))[1:] == (
        "forbidden",
        "Metadata scope does not support 'q' parameter",
    )
    for method in ("messages.get", "threads.get"):
        assert refusal(gmail.request(method, id=kickoff)) == (
            403,
            "forbidden",
            "Metadata scope doesn't allow format FULL",
        )


def test_modifying_does_not_allow_deleting_and_mail_does_not_allow_filters(world, kickoff):
    deleting = Gmail(world, scopes=["gmail.modify"]).request("messages.delete", id=kickoff)
    filtering = Gmail(world, scopes=["https://mail.google.com/"]).request("settings.filters.create", body={})
    assert refusal(deleting)[:2] == refusal(filtering)[:2] == (403, "insufficientPermissions")


@pytest.mark.parametrize(
    ("method", "cases"),
    [
        (
            "messages.get",
            [
                ({}, "read"),
                ({"format": "raw"}, "read"),
                ({"format": "metadata"}, "glanced"),
                ({"format": "raw", "fields": "id"}, "glanced"),
                ({"fields": "payload/headers"}, "glanced"),
                ({"fields": "payload/parts/body"}, "glanced"),
                ({"fields": "payload/body"}, "read"),
            ],
        ),
        (
            "threads.get",
            [({}, "read"), ({"format": "minimal"}, "glanced"), ({"fields": "messages/snippet"}, "glanced")],
        ),
    ],
)
def test_a_mail_counts_as_read_only_when_its_text_was_shown(world, gmail, kickoff, method, cases):
    for parameters, _ in cases:
        gmail(method, id=kickoff, **parameters)

    touched = [call.touched for call in world.calls()[1:]]
    assert touched == [
        [{"kind": "mail.message", "id": kickoff, "user": SAM, "access": access}] for _, access in cases
    ]
    assert world.changes() == []
