from mail.actions import send_notice
from tests.mail.support import ADA, BO, SAM, Gmail, decode, header

INVITATION = b"BEGIN:VCALENDAR\r\nMETHOD:REQUEST\r\nEND:VCALENDAR\r\n"


def test_a_notice_reaches_each_user_once_and_leaves_no_sent_copy(world):
    with world.writing():
        send_notice(
            sender=f"Reyes, Sam (via Drive) <{SAM}>",
            to=["team@example.com", ADA.upper(), "stranger@elsewhere.example"],
            subject="Shared:\r\nBcc: nobody@example.com",
            text="Have a look.",
            reply_to=SAM,
        )

    assert world.changes() == [("added", "mail.message", ADA), ("added", "mail.message", BO)]
    shape = world.diff()["added"][0]["after"]
    assert (shape["derived"], shape["from"], shape["bcc"], shape["text"]) == (True, SAM, [], "Have a look.")
    [notice] = Gmail(world, ADA).find("in:inbox is:unread")
    assert header(notice, "From") == f'"Reyes, Sam (via Drive)" <{SAM}>'
    assert header(notice, "Subject") == "Shared: Bcc: nobody@example.com"
    assert header(notice, "Reply-To") == SAM


def test_an_invitation_has_a_calendar_part_and_a_file(world):
    with world.writing():
        send_notice(sender=SAM, to=[ADA], subject="Invitation", text="Come.", calendar=INVITATION)

    gmail = Gmail(world, ADA)
    [notice] = gmail.find("filename:invite.ics")
    forms, file = notice["payload"]["parts"]
    assert [part["mimeType"] for part in forms["parts"]] == ["text/plain", "text/calendar"]
    assert decode(forms["parts"][1]["body"]["data"]) == INVITATION
    assert "method=REQUEST" in header({"payload": forms["parts"][1]}, "Content-Type")
    assert (file["filename"], file["body"]["size"]) == ("invite.ics", len(INVITATION))
    assert gmail("getProfile") == {
        "emailAddress": ADA,
        "messagesTotal": 1,
        "threadsTotal": 1,
        "historyId": notice["historyId"],
    }
