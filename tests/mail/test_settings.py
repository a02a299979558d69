import pytest

from tests.mail.support import ADA, BO, SAM, Gmail, header, mime
from tests.support.world import refusal

AWAY = {"enableAutoReply": True, "responseSubject": "Away", "responseBodyPlainText": "Back on Monday."}


def forward(gmail, address, disposition="leaveInInbox"):
    gmail("settings.forwardingAddresses.create", body={"forwardingEmail": address})
    gmail(
        "settings.updateAutoForwarding",
        body={"enabled": True, "emailAddress": address, "disposition": disposition},
    )


def test_settings_start_as_googles_and_keep_what_is_saved(world, gmail):
    for name, usual, change in [
        ("Vacation", {"enableAutoReply": False, "responseSubject": "", "restrictToContacts": False}, AWAY),
        ("AutoForwarding", {"enabled": False}, {}),
        (
            "Imap",
            {"enabled": False, "autoExpunge": True, "expungeBehavior": "archive", "maxFolderSize": 0},
            {"enabled": True},
        ),
        ("Pop", {"accessWindow": "disabled", "disposition": "leaveInInbox"}, {"accessWindow": "allMail"}),
        ("Language", {"displayLanguage": "en"}, {"displayLanguage": "fr"}),
    ]:
        assert gmail(f"settings.get{name}") == usual
        assert gmail(f"settings.update{name}", body=change) == gmail(f"settings.get{name}") == usual | change
    assert gmail("settings.sendAs.list") == {
        "sendAs": [
            {
                "sendAsEmail": SAM,
                "displayName": "",
                "replyToAddress": "",
                "signature": "",
                "isPrimary": True,
                "isDefault": True,
            }
        ]
    }
    for collection in ("filters", "forwardingAddresses", "delegates"):
        assert gmail(f"settings.{collection}.list") == {}
    assert world.changes() == [("changed", "mail.settings", SAM)]


def test_settings_that_google_refuses(world, gmail):
    star = {"addLabelIds": ["STARRED"]}
    for method, body, words in [
        ("updateVacation", {"enableAutoReply": True}, "subject or a response body"),
        ("updateVacation", {"startTime": 2, "endTime": 1}, "must precede"),
        ("updateImap", {"maxFolderSize": 3}, "Legal values"),
        ("updateLanguage", {"displayLanguage": "French please"}, "Invalid displayLanguage"),
        ("updateAutoForwarding", {"enabled": True, "emailAddress": ADA}, "Unrecognized forwarding address"),
        ("filters.create", {"criteria": {"from": "*"}, "action": star}, "any criteria"),
        ("filters.create", {"criteria": {"size": 9}, "action": star}, "sizeComparison"),
        ("filters.create", {"criteria": {"from": "a"}}, "any actions"),
        ("filters.create", {"criteria": {"from": "a"}, "action": {"addLabelIds": ["Work"]}}, "Invalid label"),
        ("filters.create", {"criteria": {"from": "a"}, "action": {"forward": ADA}}, "Unrecognized"),
        ("sendAs.create", {"sendAsEmail": "nobody"}, "Invalid email address"),
        ("sendAs.create", {"sendAsEmail": "a@example.com", "replyToAddress": "x\nBcc: y"}, "replyToAddress"),
        ("delegates.create", {"delegateEmail": "lee@partner.example"}, "Invalid delegate"),
    ]:
        status, _, message = refusal(gmail.request(f"settings.{method}", body=body))
        assert (status, words in message) == (400, True), message
    assert world.changes() == []


def test_filters_sort_mail_as_it_arrives(world, gmail):
    ada = Gmail(world, ADA)
    body = {
        "criteria": {"from": "ada OR lee", "negatedQuery": "urgent"},
        "action": {"addLabelIds": ["Label_1"], "removeLabelIds": ["INBOX"]},
    }
    rule = gmail("settings.filters.create", body=body)
    large = {"to": "sam", "subject": " big  news", "size": 1000, "sizeComparison": "larger"}
    gmail("settings.filters.create", body={"criteria": large, "action": {"addLabelIds": ["TRASH"]}})
    assert gmail("settings.filters.get", id=rule["id"]) == gmail("settings.filters.list")["filter"][0] == rule
    assert refusal(gmail.request("settings.filters.create", body=body))[2] == "Filter already exists"
    start = gmail("getProfile")["historyId"]

    ada.send(to=SAM, subject="Big news")
    ada.send("Urgent!", to=SAM)
    ada.send("urgent\n" * 200, to=SAM, subject="Big news")
    gmail("messages.import_", body={"raw": mime(from_="lee@partner.example"), "labelIds": ["INBOX"]})
    gmail("settings.filters.delete", id=rule["id"])
    ada.send(to=SAM)

    records = gmail("history.list", startHistoryId=start)["history"]
    assert [record["messagesAdded"][0]["message"]["labelIds"] for record in records] == [
        ["UNREAD", "Label_1", "CATEGORY_PERSONAL"],
        ["UNREAD", "CATEGORY_PERSONAL", "INBOX"],
        ["UNREAD", "CATEGORY_PERSONAL", "TRASH"],
        ["Label_1"],
        ["UNREAD", "CATEGORY_PERSONAL", "INBOX"],
    ]


def test_a_filter_forwards_until_its_address_is_deleted(world, gmail):
    gmail("settings.forwardingAddresses.create", body={"forwardingEmail": BO})
    gmail("settings.filters.create", body={"criteria": {"query": "invoice"}, "action": {"forward": BO}})
    for subject in ("Invoice", "Lunch"):
        Gmail(world, ADA).send(to=SAM, subject=subject)

    [copy] = Gmail(world, BO).find()
    assert (header(copy, "From"), header(copy, "Subject")) == (f"Ada Novak <{ADA}>", "Invoice")
    gmail("settings.forwardingAddresses.delete", forwardingEmail=BO)
    assert gmail("settings.filters.list") == {}


def test_forwarding_in_a_circle_gives_each_user_one_copy(world, gmail):
    ada, bo = Gmail(world, ADA), Gmail(world, BO)
    forward(ada, BO, "archive")
    forward(bo, ADA, "markRead")

    gmail.send(to=ADA)

    assert [message["labelIds"] for message in ada.find()] == [["UNREAD", "CATEGORY_PERSONAL"]]
    assert [message["labelIds"] for message in bo.find()] == [["CATEGORY_PERSONAL", "INBOX"]]
    ada("settings.forwardingAddresses.delete", forwardingEmail=BO)
    assert ada("settings.getAutoForwarding") == {"enabled": False}


def test_an_address_outside_the_domain_waits_for_confirmation(gmail):
    pending = {"forwardingEmail": "lee@partner.example", "verificationStatus": "pending"}
    assert (
        gmail("settings.forwardingAddresses.create", body={"forwardingEmail": "lee@partner.example"})
        == pending
    )
    assert gmail("settings.forwardingAddresses.get", forwardingEmail="LEE@partner.example") == pending
    assert refusal(gmail.request("settings.forwardingAddresses.create", body=pending))[:2] == (
        409,
        "alreadyExists",
    )
    enabling = gmail.request(
        "settings.updateAutoForwarding", body={"enabled": True, "emailAddress": "lee@partner.example"}
    )
    assert refusal(enabling)[1] == "failedPrecondition"


def test_a_vacation_reply_goes_once_in_four_days_and_is_not_answered(world, gmail):
    ada = Gmail(world, ADA)
    gmail("settings.updateVacation", body=AWAY)
    ada("settings.updateVacation", body=AWAY | {"responseBodyHtml": "<b>Gone</b><script>x()</script>"})

    sent = gmail.send(to=ADA, subject="Plan")
    gmail.send(to=ADA, subject="Again")

    [reply] = gmail.find("subject:away")
    assert (header(reply, "Subject"), reply["snippet"], reply["threadId"]) == (
        "Away Re: Plan",
        "Gone",
        sent["id"],
    )
    assert ada("settings.getVacation")["responseBodyHtml"] == "<b>Gone</b>"
    assert ada.subjects("in:inbox") == ["Again", "Plan"]
    assert [c["after"]["subject"] for c in world.diff()["added"] if not c["after"]["derived"]] == [
        "Plan",
        "Again",
    ]
    world.advance("4d")
    gmail.send(to=ADA)
    assert len(gmail.ids("subject:away")) == 2


@pytest.mark.parametrize(
    ("limit", "answered"),
    [
        ({"restrictToContacts": True}, [ADA]),
        ({"restrictToDomain": True}, [ADA, BO]),
        ({"startTime": 2**42}, []),
        ({"endTime": 1}, []),
    ],
)
def test_a_vacation_reply_keeps_to_its_limits(world, gmail, limit, answered):
    gmail("settings.updateVacation", body=AWAY | limit)
    for user in (ADA, BO):
        Gmail(world, user).send(to=SAM)
    assert sorted(header(reply, "To") for reply in gmail.find("in:sent")) == answered


def test_mail_goes_out_under_an_accepted_alias(world, gmail):
    def sent_as(**headers):
        message = gmail("messages.get", id=gmail.send(to=BO, **headers)["id"])
        return header(message, "From"), header(message, "Reply-To")

    desk = "desk@example.com"
    created = gmail(
        "settings.sendAs.create",
        body={"sendAsEmail": desk, "displayName": "Desk", "signature": "<i onclick=x>D</i>"},
    )
    assert (created["verificationStatus"], created["signature"]) == ("accepted", "<i>D</i>")
    assert sent_as(from_=desk) == (desk, None)
    gmail("settings.sendAs.patch", sendAsEmail=desk, body={"isDefault": True, "replyToAddress": ADA})
    assert sent_as() == (f"Desk <{desk}>", ADA)
    assert "isDefault" not in gmail("settings.sendAs.get", sendAsEmail=SAM)
    gmail("settings.sendAs.update", sendAsEmail=desk, body={})
    assert sent_as() == (f"Sam Reyes <{desk}>", None)
    gmail("settings.sendAs.delete", sendAsEmail=desk)
    assert sent_as(from_=desk) == (f"Sam Reyes <{SAM}>", None)
    assert refusal(gmail.request("settings.sendAs.delete", sendAsEmail=SAM))[0] == 400
    assert {kind for _, kind, _ in world.changes()} == {"mail.message"}


def test_another_users_address_is_never_an_alias_unasked(world, gmail):
    assert gmail("settings.sendAs.create", body={"sendAsEmail": ADA})["verificationStatus"] == "pending"
    gmail("settings.sendAs.verify", sendAsEmail=ADA)

    assert len(Gmail(world, ADA).ids("subject:confirmation")) == 2
    assert (
        header(gmail("messages.get", id=gmail.send(to=BO, from_=ADA)["id"]), "From") == f"Sam Reyes <{SAM}>"
    )
    assert (
        refusal(gmail.request("settings.sendAs.patch", sendAsEmail=ADA, body={"isDefault": True}))[0] == 400
    )


def test_a_tag_does_not_make_another_users_address_ones_own(gmail):
    def status(address):
        return gmail("settings.sendAs.create", body={"sendAsEmail": address})["verificationStatus"]

    assert (status("Ada+x@example.com"), status("sam+x@example.com")) == ("pending", "accepted")


def test_addresses_at_gmail_com_are_strangers(make_world):
    gmail, address = Gmail(make_world({"users": [{"email": "sam@gmail.com"}]})), "eve@gmail.com"
    alias = gmail("settings.sendAs.create", body={"sendAsEmail": address})
    forwarding = gmail("settings.forwardingAddresses.create", body={"forwardingEmail": address})
    assert alias["verificationStatus"] == forwarding["verificationStatus"] == "pending"


def test_a_delegate_reads_and_sends_but_cannot_change_settings(world, gmail):
    ada, accepted = Gmail(world, ADA), {"delegateEmail": ADA, "verificationStatus": "accepted"}
    assert gmail("settings.delegates.create", body={"delegateEmail": ADA}) == accepted
    assert gmail("settings.delegates.get", delegateEmail=ADA) == accepted
    assert world.changes() == [("added", "mail.delegate", SAM)]

    assert ada.ids(userId=SAM) == gmail.ids()
    ada("messages.send", userId=SAM, body={"raw": mime(to=BO)})

    [copy] = Gmail(world, BO).find()
    assert (header(copy, "From"), header(copy, "Sender")) == (f"Sam Reyes <{SAM}>", ADA)
    assert refusal(ada.request("settings.getVacation", userId=SAM))[0] == 403
    gmail("settings.delegates.delete", delegateEmail=ADA)
    assert refusal(ada.request("messages.list", userId=SAM))[0] == 403
