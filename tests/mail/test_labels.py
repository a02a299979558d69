from tests.mail.support import ADA, SAM, Gmail, mime
from tests.support.world import refusal

COUNTS = ("messagesTotal", "messagesUnread", "threadsTotal", "threadsUnread")
SHOWN = {"messageListVisibility": "show", "labelListVisibility": "labelShow"}


def test_system_labels_come_first_in_googles_order_without_counts(gmail):
    *system, own = gmail("labels.list")["labels"]

    assert " ".join(label["id"] for label in system) == (
        "CHAT SENT INBOX IMPORTANT TRASH DRAFT SPAM CATEGORY_FORUMS CATEGORY_UPDATES CATEGORY_PERSONAL "
        "CATEGORY_PROMOTIONS CATEGORY_SOCIAL STARRED UNREAD"
    )
    assert [label["name"] for label in system if len(label) == 3] == [
        "SENT",
        "INBOX",
        "DRAFT",
        "STARRED",
        "UNREAD",
    ]
    assert system[0] == {
        "id": "CHAT",
        "name": "CHAT",
        "messageListVisibility": "hide",
        "labelListVisibility": "labelHide",
        "type": "system",
    }
    assert own == {"id": "Label_1", "name": "Receipts", **SHOWN, "type": "user"}
    assert [gmail("labels.get", id="INBOX")[count] for count in COUNTS] == [2, 1, 2, 1]


def test_a_label_is_created_replaced_patched_and_deleted(world, gmail, kickoff):
    color = {"textColor": "#ffffff", "backgroundColor": "#4a86e8"}
    assert gmail("labels.create", body={"name": "Work"}) == {"id": "Label_2", "name": "Work", **SHOWN}
    patched = gmail("labels.patch", id="Label_2", body={"color": color})
    assert patched == {
        "id": "Label_2",
        "name": "Work",
        **SHOWN,
        "color": color,
        "type": "user",
        **dict.fromkeys(COUNTS, 0),
    }
    assert gmail("labels.update", id="Label_2", body={"name": "WORK"}) == {
        "id": "Label_2",
        "name": "WORK",
        **SHOWN,
    }
    gmail("messages.modify", id=kickoff, body={"addLabelIds": ["Label_2"]})
    assert [gmail("labels.get", id="Label_2")[count] for count in COUNTS] == [1, 1, 1, 1]
    assert world.diff()["changed"][0]["after"]["labels"] == ["UNREAD", "WORK", "INBOX"]

    gmail("labels.delete", id="Label_2")

    assert world.changes() == []


def test_labels_that_google_refuses(gmail):
    assert refusal(gmail.request("labels.create", body={"name": "RECEIPTS"})) == (
        409,
        "aborted",
        "Label name exists or conflicts",
    )
    for name in ("Trash", "Drafts", "Muted", "CATEGORY_SOCIAL", " ", None):
        assert refusal(gmail.request("labels.create", body={"name": name})) == (
            400,
            "invalidArgument",
            "Invalid label name",
        )
    odd = {"name": "Odd", "color": {"textColor": "#123456", "backgroundColor": "#ffffff"}}
    assert (
        "#123456 is not on the allowed color palette" in refusal(gmail.request("labels.create", body=odd))[2]
    )
    assert refusal(gmail.request("labels.delete", id="INBOX"))[0] == 400
    assert refusal(gmail.request("labels.get", id="Label_9"))[0] == 404


def test_trash_takes_a_mail_from_the_inbox_and_untrash_does_not_put_it_back(make_world, gmail):
    id = gmail.send(to=SAM)["id"]

    starred = gmail("messages.modify", id=id, body={"addLabelIds": ["STARRED"]})

    assert starred == {"id": id, "threadId": id, "labelIds": ["UNREAD", "STARRED", "SENT", "INBOX"]}
    assert gmail("messages.trash", id=id) == starred | {"labelIds": ["UNREAD", "STARRED", "TRASH", "SENT"]}
    assert gmail("messages.untrash", id=id) == starred | {"labelIds": ["UNREAD", "STARRED", "SENT"]}
    assert gmail("messages.modify", id=id, body={"addLabelIds": ["SPAM"]})["labelIds"] == [
        "UNREAD",
        "STARRED",
        "SPAM",
        "SENT",
    ]
    assert gmail("messages.modify", id=id, body={"addLabelIds": ["INBOX"]}) == starred


def test_changes_of_labels_that_google_refuses(gmail, kickoff):
    for body, message in [
        ({"addLabelIds": ["Label_9"]}, "labelId not found"),
        ({"addLabelIds": ["Receipts"]}, "Invalid label: Receipts"),
        ({"addLabelIds": ["SENT"]}, "Invalid label: SENT"),
        ({}, "No label add or removes specified"),
        (
            {"addLabelIds": ["INBOX"], "removeLabelIds": ["INBOX"]},
            "Cannot both add and remove the same label",
        ),
    ]:
        assert refusal(gmail.request("messages.modify", id=kickoff, body=body)) == (
            400,
            "invalidArgument",
            message,
        )


def test_a_thread_is_changed_whole_and_later_replies_inherit_nothing(world, gmail, kickoff):
    gmail.send(to="lee@partner.example", subject="Re: Kick-off", thread=kickoff)

    changed = gmail(
        "threads.modify", id=kickoff, body={"addLabelIds": ["Label_1"], "removeLabelIds": ["UNREAD"]}
    )

    assert [message["labelIds"] for message in changed["messages"]] == [
        ["Label_1", "INBOX"],
        ["Label_1", "SENT"],
    ]
    assert gmail.send(to="lee@partner.example", subject="Re: Kick-off", thread=kickoff)["labelIds"] == [
        "SENT"
    ]
    assert [gmail("labels.get", id="Label_1")[count] for count in COUNTS] == [3, 0, 2, 0]
    gmail("threads.trash", id=kickoff)
    assert (len(gmail.ids("in:trash")), gmail("labels.get", id="Label_1")["messagesTotal"]) == (3, 1)
    gmail("threads.untrash", id=kickoff)
    assert gmail.ids("in:trash") == []
    gmail("threads.delete", id=kickoff)
    assert world.changes() == [("removed", "mail.message", SAM)]


def test_batches_pass_over_unknown_ids_and_other_mailboxes(world, gmail):
    ids, twin = gmail.ids(), Gmail(world.fork())
    Gmail(world, ADA)("messages.batchDelete", body={"ids": ids})

    gmail("messages.batchModify", body={"ids": [*ids, "abc"], "addLabelIds": ["STARRED"]})
    assert (gmail.ids("is:starred"), twin.ids("is:starred")) == (ids, [])
    gmail("messages.batchDelete", body={"ids": [ids[0], "abc"]})
    assert (gmail.ids(), twin.ids()) == (ids[1:], ids)
    assert refusal(gmail.request("messages.batchDelete", body={"ids": ids * 501}))[0] == 400


def test_history_tells_each_change_once_oldest_first(gmail, kickoff):
    start = gmail("getProfile")["historyId"]
    for _ in range(2):
        gmail("messages.trash", id=kickoff)
    draft = gmail("drafts.create", body={"message": {"raw": mime()}})
    gmail("drafts.delete", id=draft["id"])

    answer = gmail("history.list", startHistoryId=start)

    brief, ids = {"id": kickoff, "threadId": kickoff}, [int(record.pop("id")) for record in answer["history"]]
    trashed = brief | {"labelIds": ["UNREAD", "TRASH"]}
    of_draft = [{"id": draft["message"]["id"], "threadId": draft["message"]["id"]}]
    assert answer["history"] == [
        {"messages": [brief], "labelsAdded": [{"message": trashed, "labelIds": ["TRASH"]}]},
        {"messages": [brief], "labelsRemoved": [{"message": trashed, "labelIds": ["INBOX"]}]},
        {"messages": of_draft, "messagesAdded": [{"message": draft["message"]}]},
        {"messages": of_draft, "messagesDeleted": [{"message": draft["message"]}]},
    ]
    assert (ids, answer["historyId"]) == ([1003, 1006, 1009, 1012], "1012")
    assert gmail("messages.get", id=kickoff)["historyId"] == "1006"

    def listed(**parameters):
        page = gmail("history.list", **{"startHistoryId": start} | parameters)
        return [int(record["id"]) for record in page.get("history", [])], page.get("nextPageToken")

    assert listed(startHistoryId=1006) == (ids[2:], None)
    assert listed(historyTypes=["labelAdded", "messageDeleted"]) == ([1003, 1012], None)
    assert listed(labelId="INBOX") == ([1006], None)
    assert listed(pageToken=listed(maxResults=3)[1]) == ([1012], None)
    assert gmail("history.list", startHistoryId=1012) == {"historyId": "1012"}
    for stale in (1, 9999):
        assert refusal(gmail.request("history.list", startHistoryId=stale)) == (
            404,
            "notFound",
            "Requested entity was not found.",
        )
    assert refusal(gmail.request("history.list"))[0] == 400
