import base64

from tests.imports.support import SAM, sample


def messages(world):
    gmail = world.client("gmail").users()
    names = {label["id"]: label["name"] for label in gmail.labels().list(userId="me").execute()["labels"]}
    listed = gmail.messages().list(userId="me").execute()["messages"]
    found = [gmail.messages().get(userId="me", id=one["id"]).execute() for one in reversed(listed)]
    return [one | {"labels": {names[label] for label in one.get("labelIds", [])}} for one in found]


def body(message):
    return base64.urlsafe_b64decode(message["payload"]["body"]["data"]).decode()


def test_takeout_keeps_its_owner_labels_ids_threads_and_times(load):
    world, warnings = load({"all.mbox": sample("takeout.mbox")})

    first, second = messages(world)
    assert world.export()["users"][0]["email"] == SAM
    assert first["labels"] == {"INBOX", "UNREAD", "CATEGORY_UPDATES", "Trips, 2026", "Café"}
    assert second["labels"] == {"SENT"}
    assert int(first["id"], 16) == 1861000000000000001
    assert first["threadId"] == second["threadId"] == first["id"]
    assert first["internalDate"] == "1775469600000"
    assert body(first) == "From the top:\r\nFrom here on it is easy.\r\n"
    assert "X-Gmail-Labels" not in [header["name"] for header in first["payload"]["headers"]]
    assert warnings == {
        "all.mbox, line 1": "The label 'Category Travel' is left out, as it is by Gmail's API."
    }


def test_another_programs_mbox_keeps_its_flags_and_replies(load):
    mbox = (
        "From ada@example.com Mon Apr  6 10:00:00 2026\nFrom: ada@example.com\nSubject: Hi\n"
        "Message-ID: <1@x>\nStatus: O\nX-Status: F\n\nOne\n\n"
        "From - Mon Apr 06 11:00:00 2026\nFrom: sam@example.com\nSubject: Re: Hi\nIn-Reply-To: <1@x>\n"
        "X-Mozilla-Status: 0001\n\nTwo\n\n"
        "From - Mon Apr 06 12:00:00 2026\nFrom: bo@example.com\nX-Mozilla-Status: 0009\n\nGone\n"
    )

    world, warnings = load({"Inbox": mbox}, user=SAM)

    first, second = messages(world)
    assert (first["labels"], second["labels"]) == ({"INBOX", "UNREAD", "STARRED"}, {"SENT"})
    assert (first["internalDate"], second["threadId"]) == ("1775469600000", first["id"])
    assert warnings == {"Inbox, line 18": "A mail that Thunderbird has deleted is left out."}


def test_an_eml_goes_to_the_seeds_first_user_whichever_file_comes_first(load):
    world, warnings = load({"venue.eml": sample("venue.eml"), "office.yaml": f"users: [{{email: {SAM}}}]"})

    [mail] = messages(world)
    assert (body(mail), mail["labels"], warnings) == ("The café is ours on Friday.\r\n", {"INBOX"}, {})
    assert mail["internalDate"] == "1775545200000"


def test_what_is_not_mail_or_has_no_owner_is_refused(faults):
    assert faults({"a.eml": "Dear Sam,\n", "b.mbox": "Dear Sam,\n"}) == [
        "a.eml: This is not a mail: it starts with no From, To, Subject or Date header.",
        "b.mbox, line 1: An mbox starts with a line like `From ada@example.com Tue Apr 7 12:00:00 2026`.",
    ]
    assert faults({"a.eml": sample("venue.eml")}, user="") == [
        "a.eml: The file does not say whose it is. Name its owner with --user, or `?user=`."
    ]
