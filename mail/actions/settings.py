"""The vacation reply, auto-forwarding, IMAP, POP, language and filters. Values are in Gmail's shapes."""

import re
from collections.abc import Callable

import nh3

from google_api.discovery import Json
from mail import preferences
from mail.actions.messages import require_labels
from mail.errors import failed_precondition, invalid
from mail.models import Filter, Setting, Template, VacationReply
from mail.preferences import DEFAULTS, Role
from mail.search.tree import EVERYTHING
from mail.system_labels import INBOX, SET_BY_GMAIL, SPAM, SYSTEM_LABELS, UNREAD
from worlds import ids

MAX_FILTERS = 1000
FOLDER_SIZES = (0, 1000, 2000, 5000, 10000)


def change_setting(user: str, name: str, value: Json) -> Json:
    """Replace one of `preferences.DEFAULTS`. Gives what was saved."""
    given = {field: item for field, item in value.items() if item != f"{field}Unspecified"}
    saved = _CHECKS[name](user, DEFAULTS[name] | given)
    setting = Setting.objects.get(key=user)
    setting.values[name] = saved
    setting.save()
    return saved


def create_filter(user: str, criteria: Json, action: Json, *, key: str | None = None) -> Filter:
    criteria = {
        name: value
        for name, value in criteria.items()
        if value and (name, value) != ("sizeComparison", "unspecified")
    }
    action = {name: value for name, value in action.items() if value}
    if preferences.filter_search(user, criteria) == EVERYTHING:
        raise invalid("Filter doesn't have any criteria")
    if ("size" in criteria) != ("sizeComparison" in criteria):
        raise invalid("size and sizeComparison must be given together")
    if not action:
        raise invalid("Filter doesn't have any actions")
    require_labels(user, action.get("addLabelIds", []), forbidden={*SET_BY_GMAIL, INBOX, SPAM, UNREAD})
    require_labels(user, action.get("removeLabelIds", []), forbidden=SET_BY_GMAIL)
    if len(set(action.get("addLabelIds", [])).difference(SYSTEM_LABELS)) > 1:
        raise invalid("Too many user labels in filter")
    if "forward" in action:
        _require_forwarding_address(user, action["forward"])
    existing = list(Filter.objects.filter(user=user).values_list("criteria", "action"))
    if (criteria, action) in existing:
        raise failed_precondition("Filter already exists")
    if len(existing) >= MAX_FILTERS:
        raise failed_precondition(f"A mailbox can have at most {MAX_FILTERS:,} filters.")
    key = key or f"ANe1Bm{ids.new_id(34, ids.BASE64URL)}"
    return Filter.objects.create(key=key, user=user, criteria=criteria, action=action)


def delete_filter(rule: Filter) -> None:
    rule.delete()


def save_template(user: str, name: str, subject: str, body: str, html: str | None) -> Template:
    """It replaces the user's template of that name."""
    template = Template.objects.filter(user=user, name=name).first() or Template(
        key=ids.derived_id(f"{user} {name}", 16, ids.HEX), user=user, name=name
    )
    template.subject, template.body, template.html = subject, body, html or None
    template.save()
    return template


def delete_template(template: Template) -> None:
    template.delete()


def drop_from_filters(user: str, gone: str) -> None:
    """Take a deleted label's id or forwarding address out of filters. One with nothing left to do goes."""
    for rule in Filter.objects.filter(user=user):
        labels = {
            name: [label for label in rule.action.get(name, []) if label != gone]
            for name in ("addLabelIds", "removeLabelIds")
        }
        forward = {"forward": ""} if rule.action.get("forward", "").lower() == gone.lower() else {}
        action = {name: value for name, value in (rule.action | labels | forward).items() if value}
        if not action or (
            action != rule.action and Filter.objects.filter(user=user, criteria=rule.criteria, action=action)
        ):
            rule.delete()
        elif action != rule.action:
            rule.action = action
            rule.save()


def safe_html(markup: str) -> str:
    return nh3.clean(markup, link_rel=None)


def _vacation(user: str, value: Json) -> Json:
    texts = ("responseSubject", "responseBodyPlainText", "responseBodyHtml")
    if value["enableAutoReply"] and not any(map(value.get, texts)):
        raise invalid("Either a response subject or a response body is required to enable auto-replies")
    value = {name: item for name, item in value.items() if not (name.endswith("Time") and item == "0")}
    if "startTime" in value and "endTime" in value and int(value["startTime"]) >= int(value["endTime"]):
        raise invalid("startTime must precede endTime")
    VacationReply.objects.filter(user=user).delete()  # An edited reply goes to everyone anew.
    return value | (
        {"responseBodyHtml": safe_html(value["responseBodyHtml"])} if "responseBodyHtml" in value else {}
    )


def _auto_forwarding(user: str, value: Json) -> Json:
    if not value["enabled"]:
        return DEFAULTS["autoForwarding"]
    _require_forwarding_address(user, value.get("emailAddress", ""))
    return {"disposition": "leaveInInbox"} | value


def _imap(user: str, value: Json) -> Json:
    if value["maxFolderSize"] not in FOLDER_SIZES:
        raise invalid(f"Invalid maxFolderSize. Legal values are {', '.join(map(str, FOLDER_SIZES))}.")
    return value


def _language(user: str, value: Json) -> Json:
    if not re.fullmatch("[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*", value["displayLanguage"]):
        raise invalid("Invalid displayLanguage")
    return value


def _require_forwarding_address(user: str, address: str) -> None:
    if not preferences.is_verified(user, Role.FORWARDING, address):
        raise failed_precondition("Unrecognized forwarding address")


_CHECKS: dict[str, Callable[[str, Json], Json]] = {
    "vacation": _vacation,
    "autoForwarding": _auto_forwarding,
    "imap": _imap,
    "pop": lambda user, value: value,
    "language": _language,
}
