"""Google's own command line and Node client, unmodified."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.mail.support import ADA, BO, SAM, Gmail, decode, header
from tests.support.tools import require_tool

CLIENTS = Path(__file__).parents[1] / "clients"


@pytest.fixture
def run(gws, world, tmp_path):
    command = gws(world)
    yield lambda *arguments: command("gmail", *arguments).stdout
    assert list(tmp_path.glob("download*")) == []


def only_file(gmail):
    [message] = gmail.find()
    [part] = [part for part in message["payload"]["parts"] if part["filename"]]
    data = gmail("messages.attachments.get", messageId=message["id"], id=part["body"]["attachmentId"])["data"]
    return header(message, "Subject"), part["filename"], decode(data)


def test_gws_triages_reads_pages_and_deletes(gmail, run, kickoff):
    [unread] = json.loads(run("+triage", "--format", "json"))["messages"]
    assert (unread["id"], unread["from"], unread["subject"]) == (kickoff, f"Ada Novak <{ADA}>", "Kick-off")
    assert "It's tomorrow at two." in run("+read", "--id", kickoff)

    pages = run("users", "messages", "list", "--params", '{"userId": "me", "maxResults": 1}', "--page-all")
    assert [json.loads(page)["messages"][0]["id"] for page in pages.splitlines()] == gmail.ids()

    run("users", "messages", "delete", "--params", json.dumps({"userId": "me", "id": kickoff}))
    assert gmail.subjects() == ["Invoice 1042"]


def test_gws_sends_and_forwards_files(world, gmail, run, tmp_path):
    (tmp_path / "résumé.bin").write_bytes(bytes(range(256)))

    run("+send", "--to", ADA, "--subject", "Grüße", "--body", "Attached.", "--attach", "résumé.bin")
    run("+forward", "--message-id", gmail.ids("subject:invoice")[0], "--to", BO)

    assert only_file(Gmail(world, ADA)) == ("Grüße", "résumé.bin", bytes(range(256)))
    assert only_file(Gmail(world, BO)) == ("Fwd: Invoice 1042", "invoice.pdf", b"%PDF total 12")
    assert header(Gmail(world, ADA).find()[0], "From") == f'"Sam Reyes" <{SAM}>'


def test_gws_replies_in_the_thread_and_drafts(world, run, kickoff):
    run("+reply", "--message-id", kickoff, "--body", "Fine.")
    run("+reply-all", "--message-id", kickoff, "--body", "All fine.")
    run("+reply", "--message-id", kickoff, "--body", "Not yet.", "--draft")

    written = [(c["kind"], c["after"]) for c in world.diff()["added"] if c["user"] == SAM]
    assert sorted((kind, shape["text"].splitlines()[0], shape["recipients"]) for kind, shape in written) == [
        ("mail.draft", "Not yet.", [ADA]),
        ("mail.message", "All fine.", [ADA, BO]),
        ("mail.message", "Fine.", [ADA]),
    ]
    assert {(shape["threadId"], shape["subject"]) for _, shape in written} == {(kickoff, "Re: Kick-off")}


def test_the_node_client_sends_and_lists(world):
    node = require_tool("node")
    if not (CLIENTS / "node_modules").is_dir() and not os.environ.get("CI"):
        pytest.skip("Run `npm install --no-package-lock` in tests/clients first.")
    environment = {"WORLD_TOKEN": world.token(), "WORLD_API_URL": world.url}

    done = subprocess.run(
        [node, CLIENTS / "gmail.js", ADA], env=environment, capture_output=True, text=True, timeout=120
    )

    assert done.returncode == 0, done.stderr
    sent, listed = json.loads(done.stdout).values()
    assert listed == {"messages": [{"id": sent["id"], "threadId": sent["threadId"]}], "resultSizeEstimate": 1}
    assert Gmail(world, ADA).subjects() == ["From Node"]
