"""Meet links. They come from the world's counter, and lead nowhere."""

import string

from calendar_app import errors
from google_api.discovery import Json
from worlds.ids import new_id

MEET = {"type": "hangoutsMeet"}
_ICON = "https://fonts.gstatic.com/s/i/productlogos/meet_2020q4/v6/web-512dp/logo_meet_2020q4_color_2x_web_512dp.png"


def settled(wanted: Json, held: Json | None) -> Json:
    """The conference that a request stands for. A repeated `requestId` makes no new one."""
    request = wanted.get("createRequest")
    if request is None:
        if not (wanted.get("conferenceSolution") and wanted.get("entryPoints")):
            raise errors.invalid("Invalid conference data.")
        return wanted
    if request.get("conferenceSolutionKey", MEET) != MEET:
        raise errors.invalid("Invalid conference type value.")
    notes = {"notes": wanted["notes"]} if wanted.get("notes") else {}
    if (
        held
        and "createRequest" in held
        and held["createRequest"].get("requestId") == request.get("requestId")
    ):
        return held | notes
    done = request | {"conferenceSolutionKey": MEET, "status": {"statusCode": "success"}}
    return {"createRequest": done, **new_meet(), **notes}


def new_meet() -> Json:
    letters = new_id(10, string.ascii_lowercase)
    code = f"{letters[:3]}-{letters[3:7]}-{letters[7:]}"
    address = f"meet.google.com/{code}"
    return {
        "entryPoints": [{"entryPointType": "video", "uri": f"https://{address}", "label": address}],
        "conferenceSolution": {"key": MEET, "name": "Google Meet", "iconUri": _ICON},
        "conferenceId": code,
    }


def meet_link(body: Json) -> str | None:
    conference = body.get("conferenceData", {})
    if conference.get("conferenceSolution", {}).get("key") != MEET:
        return body.get("hangoutLink")
    points = conference.get("entryPoints", [])
    return next((point.get("uri") for point in points if point.get("entryPointType") == "video"), None)
