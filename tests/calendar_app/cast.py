"""The people of these tests, and short ways to make the commonest calls."""

SAM, ADA, BOB, OUTSIDER = "sam@example.com", "ada@example.com", "bob@example.com", "olga@elsewhere.example"
NEW_YORK = "America/New_York"

SEED = """
now: 2026-04-07T12:00:00Z
timezone: America/New_York
groups: [{email: team@example.com, members: [ada@example.com, bob@example.com]}]
users:
  - {email: sam@example.com, name: Sam Reyes, calendar_settings: {admin: true}}
  - {email: ada@example.com, name: Ada Novak}
  - {email: bob@example.com, timezone: Europe/Berlin}
  - {email: olga@elsewhere.example}
"""


def at(start, end, zone=NEW_YORK):
    return {
        "start": {"dateTime": f"{start}:00", "timeZone": zone},
        "end": {"dateTime": f"{end}:00", "timeZone": zone},
    }


MEETING = {"summary": "Review", **at("2026-04-08T09:00", "2026-04-08T10:00")}


def guests(*addresses):
    return [{"email": address} for address in addresses]


def insert(client, options=None, **fields):
    options = {"calendarId": "primary", **(options or {})}
    return client.events().insert(body=MEETING | fields, **options).execute()


def get(client, event_id, **options):
    return client.events().get(eventId=event_id, **{"calendarId": "primary", **options}).execute()


def patch(client, event_id, options=None, **fields):
    options = {"calendarId": "primary", **(options or {})}
    return client.events().patch(eventId=event_id, body=fields, **options).execute()


def delete(client, event_id, **options):
    client.events().delete(eventId=event_id, **{"calendarId": "primary", **options}).execute()


def pages(client, **options):
    events, options = client.events(), {"calendarId": "primary", **options}
    found = [events.list(**options).execute()]
    while token := found[-1].get("nextPageToken"):
        found.append(events.list(**options, pageToken=token).execute())
    return found


def listed(client, **options):
    return [item for page in pages(client, **options) for item in page["items"]]


def titles(client, **options):
    return [item.get("summary") for item in listed(client, **options)]


def starts(client, **options):
    items = listed(client, singleEvents=True, orderBy="startTime", **options)
    return [item["start"].get("dateTime") or item["start"]["date"] for item in items]


def answers(event):
    return {attendee["email"]: attendee["responseStatus"] for attendee in event["attendees"]}


def answer(client, event_id, address, response, **options):
    return patch(client, event_id, options, attendees=[{"email": address, "responseStatus": response}])


def share(client, address, role, calendar="primary", kind="user"):
    body = {"role": role, "scope": {"type": kind, "value": address}}
    return client.acl().insert(calendarId=calendar, body=body, sendNotifications=False).execute()


def new_calendar(client, summary="Team"):
    return client.calendars().insert(body={"summary": summary}).execute()["id"]


def busy(client, address, day="2026-04-08"):
    body = {"timeMin": f"{day}T00:00:00Z", "timeMax": f"{day}T23:59:59Z", "items": [{"id": address}]}
    spans = client.freebusy().query(body=body).execute()["calendars"][address]["busy"]
    return [f"{span['start'][11:16]}-{span['end'][11:16]}" for span in spans]
