"""What holds for all pages. They are found by following links, and held against the URL table."""

import re
import secrets
from http.cookies import SimpleCookie
from urllib.parse import quote

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import resolve

from graders.transcripts.messages import message, tool_result
from tests.admin.support import PHONE, Visitor, graded, load
from tests.support.world import TestWorld
from worlds.actions import lifecycle, teams
from worlds_admin import urls
from worlds_admin.editors.menu import all_editors

MARK = "\"'></textarea></title><xss>"
SAM, ADA = "sam@example.com", "ada@example.com"
TASK = f"""---
id: marked
name: |
  {MARK}
category: |
  {MARK}
seed: story
---
## Prompt
{MARK}
## Checks
```yaml
- name: |
    {MARK}
  added: drive.file
  where: {{name: never}}
```
"""
UNLINKED = {"login", "logout", "enter", "search", "jsi18n", "password", "entry_undo", "entry_delete"}


def marked_seed(mails=0):
    mail = {
        "from": '"<xss>" <x@example.com>',
        "subject": MARK,
        "body": MARK,
        "html": MARK,
        "labels": [MARK, "INBOX"],
    }
    file = {"name": MARK, "type": "doc", "text": MARK, "description": MARK, "comments": [{"text": MARK}]}
    said = {"from": SAM, "text": MARK, "reactions": {MARK: ADA}}
    attached = {"attachments": [{"name": f"{MARK}.html", "text": MARK}]}
    space = {"name": MARK, "topic": MARK, "messages": [said | attached | {"replies": [said]}]}
    user = {
        "email": SAM,
        "name": MARK,
        "contacts": [{"email": ADA, "name": MARK, "company": MARK, "title": MARK, "phone": MARK}],
        "contact_groups": [{"name": MARK}],
        "labels": [MARK],
        "mail": [
            mail | {"ref": MARK, "thread": MARK, "attachments": [{"name": f"{MARK}.html", "text": MARK}]},
            *({"from": ADA, "subject": f"Note {number}", "date": "-1d"} for number in range(mails)),
        ],
        "mail_settings": {"filters": [{"criteria": {"subject": MARK}, "action": {"addLabelIds": [MARK]}}]},
        "calendars": [{"summary": MARK, "description": MARK}],
        "events": [{"summary": MARK, "start": "now", "location": MARK, "description": MARK}],
        "task_lists": [{"title": MARK}],
        "tasks": [{"title": MARK, "notes": MARK, "list": MARK, "subtasks": [{"title": MARK}]}],
        "files": [file | {"shared": [ADA]}],
    }
    return {
        "now": "2026-04-07T12:00:00Z",
        "groups": [{"email": "all@example.com", "name": MARK}],
        "users": [user, {"email": ADA}],
        "drives": [{"name": MARK, "members": [{"email": SAM, "role": "organizer"}], "files": [file]}],
        "chat": {"people": [{"email": "gus@guest.example", "name": MARK}], "spaces": [space]},
    }


def furnish(team, server, mails=0):
    """A team with one of everything, and markup wherever a person or an agent can write."""
    operator = Visitor.member_of(team)
    operator.user.is_superuser = team.may_run_code = True
    operator.user.save(update_fields=["is_superuser"])
    team.save()
    teams.add_member(team, f"other@{team}.example")
    teams.create_key(team, MARK)
    load(team, {"users": [{"email": SAM}]})
    seed = load(team, marked_seed(mails))
    world = TestWorld(lifecycle.provision(team, "story").id, server)
    made = world.client("drive").files().create(body={"name": MARK}).execute()
    world.request("GET", f"/drive/v3/files/{made['id']}", params={"fields": MARK})
    said = {"type": "message", "message": {"role": "assistant", "content": [{"type": "text", "text": MARK}]}}
    used = {"type": "toolCall", "name": MARK, "arguments": {MARK: "files create"}}
    transcript = [message("assistant", [used]), tool_result(None, MARK), said]
    for name in ("first", "second"):
        run = {"experiment": name, "agent": MARK, "model": MARK, "ending": "crashed", "stderr": MARK}
        graded(team, world.id, TASK, transcript, {"<xss>.html": MARK.encode()}, **run)
    operator.open(f"/admin/seeds/{seed.pk}/labels/new/").submit(name=f"{MARK} too")
    return operator


def _path(url):
    """Only a comparison cannot do without its query."""
    return url.raw_path.decode() if "compare" in url.path else url.path


def _parts(path):
    return resolve(path.partition("?")[0], urls).kwargs


def crawl(visitor):
    """One page of each kind, as `(name, section)`: its path, and its answer unless it takes only a POST."""
    found, visitor.queries = {}, {}
    pending = ["/admin/", f"/admin/teams/{visitor.user.memberships.get().team_id}/"]
    for path in pending:
        match = resolve(path.partition("?")[0], urls)
        if (kind := (match.url_name, match.kwargs.get("section"))) in found:
            continue
        with CaptureQueriesContext(connection) as queries:
            response = visitor.http.get(path)
        visitor.queries[kind] = len(queries)
        found[kind] = (path, None if response.status_code == 405 else response)
        if response.headers.get("content-type", "").startswith("text/html") and response.status_code != 405:
            page = visitor.page(response)
            targets = [
                tag.get("href") or tag["action"] for tag in page.soup.select("a[href], #main form[action]")
            ]
            pending += [_path(page.url.join(target)) for target in targets]
    assert {name for name, _ in found} | UNLINKED == {pattern.name for pattern in urls.pages}
    assert {section for name, section in found if name == "entries"} == all_editors().keys()
    return found


@pytest.fixture(scope="module")
def pages(server):
    team = teams.create_team(f"marked-{secrets.token_hex(4)}")
    return crawl(furnish(team, server))


def test_markup_shows_as_text_or_is_downloaded(pages):
    showing = set()
    for (name, _), (path, response) in pages.items():
        if response is None:
            continue
        if "content-disposition" in response.headers:
            assert response.headers["content-disposition"].startswith("attachment")
            assert response.headers["content-type"] == "application/octet-stream"
            continue
        assert "<xss" not in response.text, path
        assert "script-src 'self'" in response.headers["content-security-policy"]
        if "&lt;xss&gt;" in response.text:
            showing.add(name)

    looks = {
        f"{kind}_{tab}"
        for kind in ("world", "run")
        for tab in ("mail", "thread", "calendar", "drive", "file", "chat")
    }
    assert showing >= {"entries", "entry", "seed_publish", "world", "run", "task", "tasks", "team", *looks}


def test_another_teams_pages_are_missing(pages, outsider):
    stranger = Visitor.member_of(outsider)
    own = [path for path, _ in pages.values() if _parts(path).keys() - {"name"} or "compare" in path]
    entry = pages["entry", "mail"][0]

    for path in [*own, f"{entry}delete/", f"{entry}undo/"]:
        assert stranger.http.get(path).status_code in (404, 405), path
        assert stranger.post(path).status_code == 404, path


def test_lists_searches_and_choices_hold_nothing_of_another_team(pages, outsider):
    stranger = Visitor.member_of(outsider)
    shared = [
        path for path, _ in pages.values() if not _parts(path) and "teams/new" not in path and "?" not in path
    ]
    ids = [resolve(pages[kind, None][0], urls).kwargs[kind] for kind in ("world", "run")]

    for path in [*shared, *(f"/admin/search/?s={text}" for text in ("stor", "mark", "w_", "g_"))]:
        text = stranger.open(path).text
        assert not [word for word in ("story", "marked", *ids) if re.search(rf"(?<!the )\b{word}", text)], (
            path
        )
    seed_id = resolve(pages["seed", None][0], urls).kwargs["seed"]
    assert "Select a valid choice" in stranger.open("/admin/worlds/new/").submit(seed=seed_id).text


def test_a_visitor_is_sent_to_sign_in(pages):
    visitor = Visitor()

    assert {visitor.http.get(path).url.path for path, _ in pages.values()} == {"/admin/login/"}


@pytest.mark.parametrize("value", ["\0", "9" * 30, "-9999999999999999999.1.1", "0001-01-01", '("'])
def test_odd_parameters_break_no_page(pages, team, server, value):
    [response] = [response for (name, _), (_, response) in pages.items() if name == "index"]
    visitor = Visitor()
    visitor.http.headers["Cookie"] = response.request.headers["Cookie"]
    query = "&".join(
        f"{name}={quote(value)}"
        for name in ("q", "tag", "user", "page", "after", "week", "in", "seed", "show", "rows")
    )

    for name in (
        "index",
        "entries",
        "entry",
        "seeds",
        "worlds",
        "world",
        "world_mail",
        "world_calendar",
        "world_drive",
        "world_chat",
        "world_new",
    ):
        path, _ = pages.get((name, None)) or pages[name, "mail"]
        assert visitor.http.get(f"{path}?{query}").status_code in (200, 404), path


@pytest.mark.slow
def test_every_page_fits_a_phone(pages, browser):
    [response] = [response for (name, _), (_, response) in pages.items() if name == "index"]
    visitor = Visitor()
    visitor.http.cookies["worlds_session"] = SimpleCookie(response.request.headers["Cookie"])[
        "worlds_session"
    ].value
    page = browser.page_of(visitor, viewport=PHONE)
    too_wide = []

    for (_, section), (path, response) in pages.items():
        if response and "content-disposition" not in response.headers and section in (None, "mail", "users"):
            page.goto(path)
            if (
                page.evaluate(
                    "Math.max(document.body.scrollWidth, document.querySelector('#main').scrollWidth)"
                )
                > PHONE["width"]
            ):
                too_wide.append(path)

    assert too_wide == []


@pytest.mark.slow
def test_a_seed_of_10000_mails_takes_as_many_queries_as_one_of_100(team, outsider, server):
    large, small = furnish(team, server, 10_000), furnish(outsider, server, 100)

    crawl(large)
    crawl(small)

    export = ("seed_export", None)  # A small seed's source comes from the cache.
    assert large.queries.pop(export) <= small.queries.pop(export) + 1
    assert large.queries == small.queries
    assert min(large.queries.values()) > 0


def test_a_failure_shows_a_page_that_keeps_its_cause_to_the_log(member, monkeypatch):
    def fail(request):
        raise RuntimeError("The cause")

    monkeypatch.setattr("worlds_admin.access.chosen_team", fail)

    page = member.open("/admin/", status=500)

    assert page.texts("h1") == ["Something went wrong"]
    assert "The cause" not in str(page.soup)
