"""What the recordings do not show: the link with Gmail, the deliberate differences and the extra tools."""

import base64

import pytest

from tests.mail.support import ADA, BO, OFFICE, SAM, Gmail, header, mailbox_of, mime
from tests.support.mcp import HardError


@pytest.fixture
def world(make_world):
    return make_world(OFFICE)


@pytest.fixture
def tools(world, tools_of):
    return tools_of(world)


def subjects(tools, **arguments):
    return [mail["subject"] for mail in tools.get_emails(**arguments)["emails"]]


def test_mail_sent_by_tool_is_there_for_gmail_and_the_reverse(world, tools):
    sam, ada = Gmail(world), Gmail(world, ADA)
    tools.reply_email(email_id="1", body="Fine.", html_body="<b>Fine.</b>", reply_all=True)
    ada.send(to=SAM, subject="By REST")

    [original], [reply] = sam.find("subject:kick-off in:inbox"), sam.find("in:sent")
    assert (reply["threadId"], header(reply, "Cc")) == (original["threadId"], BO)
    assert ada.subjects("in:inbox") == Gmail(world, BO).subjects() == ["Re: Kick-off"]
    assert subjects(tools, folder="INBOX")[0] == "By REST"
    assert [(one["id"], one["access"]) for one in world.calls()[0].touched][-1] == (reply["id"], "wrote")


def test_folders_are_labels(world, tools):
    gmail = Gmail(world)
    tools.create_folder(folder_name="Done")
    tools.move_emails(email_ids=["1"], target_folder="Done")
    assert (gmail.subjects("label:done"), gmail.subjects("in:inbox")) == (["Kick-off"], ["Invoice 1042"])

    gmail("messages.modify", id=gmail.ids("in:inbox")[0], body={"removeLabelIds": ["INBOX"]})
    assert subjects(tools, folder="Receipts") == ["Invoice 1042"]
    gmail("labels.delete", id="Label_1")
    assert subjects(tools, folder="Archive") == ["Invoice 1042"]
    tools.delete_emails(email_ids=["2"])
    assert gmail.subjects("in:trash") == ["Invoice 1042"]
    assert tools.get_emails(folder="Archive") == {"error": "Folder not found: Archive"}


@pytest.mark.parametrize("folder", ["Sent", "SENT"])
def test_moving_a_draft_does_not_count_as_sending_it(world, tools, folder):
    tools.create_folder(folder_name=folder)
    draft = tools.save_draft(to=ADA, subject="Never sent")["draft"]["draft_id"]
    tools.move_emails(email_ids=[draft], target_folder=folder)

    assert subjects(tools, folder=folder) == ["Never sent"]
    [mail] = [change["after"] for change in world.diff()["added"] if change["kind"] == "mail.message"]
    assert (mail["inserted"], "SENT" in mail["labels"]) == (True, False)


def test_no_move_hides_a_send_or_lends_it_to_other_text(world, tools):
    def sent():
        added = [change["after"] for change in world.diff()["added"] if change["user"] == SAM]
        return [mail["text"] for mail in added if "SENT" in mail["labels"]]

    tools.send_email(to=ADA, subject="", body="Said")
    for folder in ("Drafts", "Trash", "Sent"):
        tools.move_emails(email_ids=["3"], target_folder=folder)
    assert sent() == ["Said"]
    tools.move_emails(email_ids=["3"], target_folder="Drafts")
    tools.update_draft(draft_id="3", body="Never said")
    tools.move_emails(email_ids=["3"], target_folder="Sent")
    assert sent() == []


def test_groups_and_bcc_to_oneself_deliver(world, tools):
    tools.add_group(email="pair@lists.example", name="Pair", members=[ADA])
    tools.send_email(to="pair@lists.example", bcc=SAM, subject="Plan", body="")

    assert Gmail(world, ADA).subjects() == ["Plan"]
    [copy] = tools.search_emails(query="plan in:inbox")["emails"]
    assert tools.read_email(email_id=copy["email_id"])["email"]["bcc"] is None
    assert subjects(tools, folder="Sent") == ["Plan"]


def test_scheduled_mail_goes_when_the_clock_passes_it(world, tools):
    tools.schedule_email(
        to=f"{ADA}, {SAM}", subject="Later", body="", scheduled_time="2026-04-07T15:00:00+02:00"
    )
    assert (world.advance("59m"), world.advance("2m")) == (0, 1)

    assert tools.get_scheduled_emails()["total"] == 0
    assert subjects(tools, folder="Sent") == Gmail(world, ADA).subjects() == ["Later"]
    assert subjects(tools, folder="INBOX")[0] == "Later"


def test_a_run_repeats_exactly(world, tools):
    def run():
        tools.send_email(to=ADA, subject="Same", body="")
        return tools.read_email(email_id="3")["email"]["message_id"], world.export()

    first = run()
    world.reset()
    assert run() == first


def test_queries(tools):
    for query, ids in {
        "(kick OR invoice) -(from:billing has:attachment)": ["1"],
        'from:(ada OR billing) -"at two"': ["2"],
        "kick OR OR invoice": [],
        ") kick (": ["1"],
        "label:receipts older_than:1d newer_than:99999999999y": ["2"],
        "100% OR _": [],
    }.items():
        found = tools.search_emails(query=query)
        assert ([mail["email_id"] for mail in found["emails"]], found["warnings"]) == (ids, []), query
    assert tools.get_emails(page=10**30)["emails"] == []
    with pytest.raises(HardError, match="WORLDS_MAX_QUERY_DEPTH"):
        tools.search_emails(query="(" * 40)


def test_attachments_are_given_or_come_from_drive_and_never_from_a_path(make_world, tools_of, tmp_path):
    seed = mailbox_of(files=[{"id": "agenda", "name": "Agenda", "type": "doc", "text": "Budget"}])
    seed["users"][1]["files"] = [{"id": "private", "name": "diary.txt", "text": "Hers"}]
    tools = tools_of(make_world(seed))
    (path := tmp_path / "on-the-server.txt").write_text("Not for agents")

    def send(*attachments):
        return tools.send_email(to=ADA, subject="Files", body="", attachments=list(attachments))

    for missing in (str(path), "private"):
        assert send(missing) == {"error": f"Attachment file not found: {missing}"}
    send("agenda", {"filename": "été.csv", "content_base64": "YSxi"})
    given = tools.download_attachment(email_id="1", filename="été.csv")
    assert (given["content_type"], given["content_base64"]) == ("text/csv", "YSxi")
    exported = tools.download_attachment(email_id="1", filename="Agenda.pdf")
    assert base64.b64decode(exported["content_base64"]).startswith(b"%PDF")


def test_a_line_break_never_becomes_a_header(world, tools):
    tools.send_email(to=ADA, subject=f"Hi\r\nBcc: {BO}", body="")
    assert tools.send_email(to=f"{ADA}\r\nBcc: {BO}", subject="", body="")["status"] == "bounced"
    assert (len(Gmail(world, ADA).ids()), Gmail(world, BO).ids()) == (1, [])


def test_headers_leave_a_mail_unread(tools):
    headers = {one["name"]: one["value"] for one in tools.get_email_headers(email_id="1")["headers"]}
    assert (headers["From"], "Message-ID" in headers) == (f"Ada Novak <{ADA}>", True)
    assert tools.get_unread_count(folder="INBOX") == {"unread_counts": {"INBOX": 1}}


def test_a_gmail_draft_is_edited_and_sent(world, tools):
    Gmail(world)("drafts.create", body={"message": {"raw": mime("First", to=f"Ada <{ADA}>")}})
    tools.update_draft(draft_id="3", body="Second")

    assert tools.send_draft(draft_id="3")["email"]["folder"] == "Sent"
    assert tools.send_draft(draft_id="3") == {"error": "Draft not found: 3"}
    assert [mail["snippet"] for mail in Gmail(world, ADA).find()] == ["Second"]
    empty = tools.save_draft()["draft"]["draft_id"]
    assert (tools.send_draft(draft_id=empty)["status"], tools.get_drafts()["total"]) == ("bounced", 1)


def test_filters_and_the_auto_reply_take_effect(world, tools):
    ada = Gmail(world, ADA)
    rule = tools.create_filter(from_addr=ADA, move_to_folder="Receipts", mark_read=True)["filter"]
    tools.set_auto_reply(enabled=True, subject="Away", body="Back soon.", end_time="2026-04-08")
    ada.send(to=SAM, subject="Sorted")

    assert tools.get_filters()["filters"] == [rule]
    assert [(mail["subject"], mail["is_read"]) for mail in tools.get_emails(folder="Receipts")["emails"]] == [
        ("Sorted", True)
    ]
    assert ada.subjects("in:inbox") == ["Away Re: Sorted"]
    assert tools.get_auto_reply()["auto_reply"]["end_time"] == "2026-04-08T00:00:00Z"
    assert tools.create_filter(mark_read=True) == {"error": "Filter doesn't have any criteria"}
    tools.delete_filter(filter_id=rule["filter_id"])
    assert tools.get_filters()["total"] == 0


def test_a_template_is_filled_in_once_and_its_values_stay_text(tools):
    tools.save_template(name="Hi", subject="For {{who}}", body="{{ what }}", html_body="<p>{{what}}</p>")
    assert tools.get_templates()["templates"][0]["placeholders"] == ["who", "what"]
    assert tools.send_template(name="Hi", to=ADA, values={"who": "Ada"})["error"] == "No value for: what"

    tools.send_template(name="Hi", to=ADA, values={"who": "{{what}}", "what": "<b>"})
    mail = tools.read_email(email_id="3")["email"]
    assert (mail["subject"], mail["body_text"], mail["body_html"]) == (
        "For {{what}}",
        "<b>",
        "<p>&lt;b&gt;</p>",
    )
    tools.delete_template(name="Hi")
    assert tools.get_templates()["total"] == 0
