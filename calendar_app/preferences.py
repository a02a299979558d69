"""A user's Calendar settings. The API only reads them; a seed can set them."""

from calendar_app.models import Calendar

DEFAULTS = {
    "autoAddHangouts": "true",
    "defaultEventLength": "60",
    "dateFieldOrder": "MDY",
    "weekStart": "0",
    "format24HourTime": "false",
    "hideInvitations": "false",
    "hideInvitationsSetting": "UNKNOWN_SENDERS",
    "locale": "en",
    "remindOnRespondedEventsOnly": "false",
    "showDeclinedEvents": "true",
    "timezone": "UTC",
    "useKeyboardShortcuts": "true",
    "hideWeekends": "false",
}


def settings_of(user: str) -> dict[str, str]:
    primary = Calendar.objects.get(key=user)
    chosen = DEFAULTS | primary.settings | {"timezone": primary.zone.key}
    texts = {
        name: str(value).lower() if isinstance(value, bool) else str(value) for name, value in chosen.items()
    }
    return {name: texts[name] for name in DEFAULTS}
