"""Calendars, calendar lists, sharing, free/busy, settings and colours."""

import re

from tests.calendar_app.cast import (
    ADA,
    BOB,
    MEETING,
    OUTSIDER,
    SAM,
    at,
    busy,
    get,
    guests,
    insert,
    listed,
    new_calendar,
    share,
    titles,
)
from tests.calendar_app.test_invitations import inbox
from tests.support.world import refusal


def entries(client, **options):
    return client.calendarList().list(**options).execute()


def test_the_primary_calendar_is_as_google_shows_it(sam):
    [entry] = entries(sam)["items"]
    assert entry == sam.calendarList().get(calendarId="primary").execute()
    assert [entry[name] for name in ("id", "summary", "primary", "selected")] == [SAM, SAM, True, True]
    assert [entry[name] for name in ("colorId", "backgroundColor", "foregroundColor")] == [
        "14",
        "#9fe1e7",
        "#000000",
    ]
    assert len(entry["notificationSettings"]["notifications"]) == 4
    calendar = sam.calendars().get(calendarId="primary").execute()
    assert calendar.keys() == {"kind", "etag", "id", "summary", "timeZone", "conferenceProperties"}
    assert re.fullmatch(r'"[\w-]{27}"', calendar["etag"])
    assert sam.acl().get(calendarId="primary", ruleId=f"user:{SAM}").execute()["etag"] == f'"{"0" * 20}"'


def test_a_secondary_calendar_from_creation_to_deletion(world, sam, ada):
    calendars = sam.calendars()
    team = calendars.insert(body={"summary": "Team", "description": "Ours"}).execute()
    assert re.fullmatch("[0-9a-f]{64}@group.calendar.google.com", team["id"])
    assert (team["dataOwner"], entries(sam)["items"][1]["defaultReminders"]) == (SAM, [])
    target = {"calendarId": team["id"]}
    assert calendars.patch(**target, body={"timeZone": "Asia/Tokyo"}).execute()["description"] == "Ours"
    updated = calendars.update(**target, body={"summary": "Crew"}).execute()
    assert (updated["timeZone"], "description" in updated) == ("Asia/Tokyo", False)
    insert(sam, target, attendees=guests(ADA))

    assert refusal(calendars.clear(**target)) == (400, "invalid", "Invalid Value")
    assert refusal(calendars.delete(calendarId="primary"))[0] == 400
    assert refusal(calendars.insert(body={})) == (400, "required", "Missing title.")
    assert refusal(calendars.patch(**target, body={"timeZone": "Mars"}))[0] == 400
    calendars.delete(**target).execute()
    assert (titles(ada), len(entries(sam)["items"]), world.changes()) == ([], 1, [])


def test_clear_empties_the_primary_calendar(sam, ada):
    insert(sam, attendees=guests(ADA))
    insert(ada, attendees=guests(SAM), summary="Hers")
    sam.calendars().clear(calendarId="primary").execute()
    assert (titles(sam), titles(ada)) == ([], ["Hers"])


def test_working_hours_are_checked_and_kept(sam):
    def set_hours(periods):
        body = {"workingHours": {"workingHoursEnabled": True, "availableTimes": periods}}
        return sam.calendars().patch(calendarId="primary", body=body)

    monday = [{"dayOfWeek": "monday", "periodStart": 540, "periodEnd": 1020}]
    assert set_hours(monday).execute()["workingHours"]["availableTimes"] == monday
    assert refusal(set_hours([]))[0] == 400


def test_only_an_administrator_transfers_a_calendar(sam, ada, bob):
    team = new_calendar(ada)
    options = {"calendarId": team, "newDataOwner": BOB, "useAdminAccess": True}
    assert refusal(ada.calendars().transferOwnership(**options))[0] == 403
    sam.calendars().transferOwnership(**options).execute()
    assert bob.calendarList().get(calendarId=team).execute()["dataOwner"] == BOB


def test_list_entries_are_added_coloured_hidden_removed_and_synced(sam, ada):
    team, own = new_calendar(ada), sam.calendarList()
    assert refusal(own.insert(body={"id": team}))[0] == 404
    share(ada, SAM, "reader", team)
    token = entries(sam)["nextSyncToken"]
    assert own.insert(body={"id": team, "colorId": "3"}).execute()["backgroundColor"] == "#f83a22"
    rgb = {"backgroundColor": "#16a766", "foregroundColor": "#ffffff"}
    assert own.patch(calendarId=team, body=rgb).execute()["colorId"] == "3"
    assert own.patch(calendarId=team, body=rgb, colorRgbFormat=True).execute()["colorId"] == "8"
    own.update(calendarId=team, body={"hidden": True, "summaryOverride": "Theirs"}).execute()

    sizes = [len(entries(sam, **options)["items"]) for options in ({}, {"showHidden": True})]
    assert sizes == [1, 2]
    assert len(entries(sam, showHidden=True, minAccessRole="writer")["items"]) == 1
    first = entries(sam, showHidden=True, maxResults=1)
    assert (
        entries(sam, showHidden=True, pageToken=first["nextPageToken"])["items"][0]["summaryOverride"]
        == "Theirs"
    )
    own.delete(calendarId=team).execute()
    assert [(item["id"], item["deleted"]) for item in entries(sam, syncToken=token)["items"]] == [
        (team, True)
    ]
    assert refusal(own.delete(calendarId="primary"))[0] == 403


def test_rules_are_granted_changed_synced_and_mailed(world, sam, ada):
    acl, target = sam.acl(), {"calendarId": "primary", "ruleId": f"user:{ADA}"}
    token = acl.list(calendarId="primary").execute()["nextSyncToken"]
    scope = {"type": "user", "value": ADA}
    acl.insert(
        calendarId="primary", body={"role": "reader", "scope": scope}, sendNotifications=False
    ).execute()
    assert refusal(ada.acl().list(calendarId=SAM))[0] == 403
    assert acl.patch(**target, body={"role": "writer"}).execute()["scope"] == scope
    assert len(ada.acl().list(calendarId=SAM).execute()["items"]) == 3
    assert refusal(ada.acl().delete(calendarId=SAM, ruleId=target["ruleId"]))[0] == 403
    acl.update(**target, body={"role": "owner", "scope": scope}, sendNotifications=False).execute()
    assert refusal(ada.acl().delete(calendarId=SAM, ruleId=f"user:{SAM}"))[0] == 403
    acl.delete(**target).execute()

    [change] = acl.list(calendarId="primary", syncToken=token).execute()["items"]
    assert (change["id"], change["role"], refusal(acl.get(**target))[0]) == (f"user:{ADA}", "none", 404)
    [notice] = world.diff()["added"]
    assert (notice["user"], notice["after"]["derived"]) == (ADA, True)
    assert notice["after"]["subject"] == f'Sam Reyes updated your access to the calendar "{SAM}"'
    [mail] = inbox(world, ADA)
    assert mail["From"] == mail["Reply-To"] == f"Sam Reyes <{SAM}>"
    assert (mail["Sender"].address.display_name, mail["Auto-Submitted"]) == (
        "Google Calendar",
        "auto-generated",
    )
    assert re.fullmatch(r"<calendar-[0-9a-f-]{36}@google\.com>", mail["Message-ID"])


def test_each_role_sees_and_changes_only_what_it_may(world, sam, ada):
    insert(sam)
    secret = insert(sam, summary="Doctor", visibility="private")["id"]
    outsider = world.client("calendar", OUTSIDER)
    assert refusal(outsider.events().list(calendarId=SAM))[0] == 404
    expected = {
        "freeBusyReader": ([None, None], 403),
        "reader": (["Review", None], 403),
        "writerWithoutPrivateAccess": (["Review", None], 403),
        "writer": (["Review", "Doctor"], 200),
    }
    for role, (summaries, status) in expected.items():
        share(sam, "team@example.com", role, kind="group")
        assert titles(ada, calendarId=SAM) == summaries
        assert get(ada, secret, calendarId=SAM).get("summary") == summaries[1]
        assert len(listed(ada, calendarId=SAM, q="doctor")) == (role == "writer")
        path = f"/calendar/v3/calendars/{SAM}/events/{secret}"
        assert world.request("PATCH", path, user=ADA, json={"location": "x"}).status_code == status
    made = ada.events().insert(calendarId=SAM, body=MEETING).execute()
    assert (made["creator"], made["organizer"]) == ({"email": ADA}, {"email": SAM, "self": True})


def test_losing_access_takes_the_calendar_off_the_list(sam, ada):
    team = new_calendar(sam)
    rule = share(sam, "example.com", "reader", team, kind="domain")
    ada.calendarList().insert(body={"id": team}).execute()
    sam.acl().delete(calendarId=team, ruleId=rule["id"]).execute()
    assert [item["id"] for item in entries(ada)["items"]] == [ADA]


def test_c25_free_busy_merges_clips_and_names_what_it_cannot_see(sam, ada):
    insert(ada, visibility="private")
    insert(ada, **at("2026-04-08T10:00", "2026-04-08T10:30"))
    insert(ada, **at("2026-04-08T12:00", "2026-04-08T13:00"), transparency="transparent")
    insert(ada, **at("2026-04-01T19:00", "2026-04-01T22:00"), recurrence=["RRULE:FREQ=WEEKLY"])
    assert busy(sam, ADA) == ["13:00-14:30", "23:00-23:59"]

    items = [{"id": name} for name in ("primary", "team@example.com", OUTSIDER, "nobody@example.com")]
    body = {"timeMin": "2026-04-08T09:30:00-04:00", "timeMax": "2026-04-08T15:00:00Z", "items": items}
    found = sam.freebusy().query(body=body | {"timeZone": "Europe/Berlin"}).execute()
    unknown = {"errors": [{"domain": "global", "reason": "notFound"}], "busy": []}
    assert (found["timeMin"], found["groups"]) == (
        "2026-04-08T13:30:00.000Z",
        {"team@example.com": {"calendars": [ADA, BOB]}},
    )
    assert found["calendars"] == {
        "primary": {"busy": []},
        ADA: {"busy": [{"start": "2026-04-08T15:30:00+02:00", "end": "2026-04-08T16:30:00+02:00"}]},
        BOB: {"busy": []},
        OUTSIDER: unknown,
        "nobody@example.com": unknown,
    }
    many = (
        sam.freebusy().query(body=body | {"items": [{"id": f"{n}@example.com"} for n in range(51)]}).execute()
    )
    assert many["calendars"]["50@example.com"]["errors"][0]["reason"] == "tooManyCalendarsRequested"


def test_c26_free_busy_refuses_a_long_range(sam):
    request = sam.freebusy().query(
        body={"timeMin": "2026-01-01T00:00:00Z", "timeMax": "2026-06-01T00:00:00Z"}
    )
    assert refusal(request) == (400, "timeRangeTooLong", "The requested time range is too long.")


def test_settings_and_colours(bob):
    settings = bob.settings()
    assert settings.get(setting="timezone").execute()["value"] == "Europe/Berlin"
    assert refusal(settings.get(setting="admin"))[0] == 404
    first = settings.list(maxResults=10).execute()
    rest = settings.list(pageToken=first["nextPageToken"]).execute()
    assert len({item["id"] for item in first["items"] + rest["items"]}) == 13
    assert settings.list(syncToken=rest["nextSyncToken"]).execute()["items"] == []
    bob.calendars().patch(calendarId="primary", body={"timeZone": "UTC"}).execute()
    assert [item["value"] for item in settings.list(syncToken=rest["nextSyncToken"]).execute()["items"]] == [
        "UTC"
    ]
    colors = bob.colors().get().execute()
    assert (len(colors["calendar"]), colors["event"]["11"]) == (
        24,
        {"background": "#dc2127", "foreground": "#1d1d1d"},
    )
