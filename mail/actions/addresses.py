"""Aliases to send as, addresses to forward to, and delegates."""

from google_api.discovery import Json
from google_api.errors import NotEmulated
from mail import preferences
from mail.actions.delivery import untagged
from mail.actions.notices import send_notice
from mail.actions.settings import change_setting, drop_from_filters, safe_html
from mail.errors import already_exists, failed_precondition, invalid
from mail.mime.headers import Party
from mail.models import SettingsAddress
from mail.preferences import BLANK_SEND_AS, Role
from worlds import directory

MAX_DELEGATES, MAX_DELEGATORS = 25, 10


def add_send_as(user: str, address: str, details: Json, *, verified: bool | None = None) -> SettingsAddress:
    """One in the user's own organization needs no confirmation, unless it is another user's."""
    if verified is None:
        verified = directory.same_organization(user, address) and not _is_anothers(user, address)
    alias = change_send_as(_add(user, Role.SEND_AS, address, verified), details)
    if not verified:
        ask_to_confirm(alias)
    return alias


def change_send_as(alias: SettingsAddress, details: Json) -> SettingsAddress:
    """Replace the writable fields. An alias stops being the default only when another becomes it."""
    if details.get("smtpMsa"):
        raise NotEmulated("sending through another SMTP server (smtpMsa)")
    texts = {name: details.get(name, "") for name in BLANK_SEND_AS}
    if texts["replyToAddress"] and not Party("", texts["replyToAddress"]).is_valid:
        raise invalid("Invalid replyToAddress")
    flags = {"isDefault": alias.details.get("isDefault"), "treatAsAlias": details.get("treatAsAlias")}
    alias.details = (
        texts | {"signature": safe_html(texts["signature"])} | {name: True for name in flags if flags[name]}
    )
    if details.get("isDefault") and not flags["isDefault"]:
        _make_default(alias)
    alias.save()
    return alias


def add_forwarding_address(user: str, address: str, *, verified: bool | None = None) -> SettingsAddress:
    if address.lower() == user:
        raise invalid("A mailbox cannot forward to its own address")
    if verified is None:
        verified = directory.same_organization(user, address)
    entry = _add(user, Role.FORWARDING, address, verified)
    if not entry.verified:
        ask_to_confirm(entry)
    return entry


def add_delegate(user: str, address: str) -> SettingsAddress:
    if (
        not (account := directory.find_account(address))
        or account.key == user
        or not _same_domain(user, address)
    ):
        raise invalid("Invalid delegate: it must be another user of the same organization")
    delegations = SettingsAddress.objects.filter(role=Role.DELEGATE)
    entry = _add(user, Role.DELEGATE, account.email, True)
    if (
        delegations.filter(user=user).count() > MAX_DELEGATES
        or delegations.filter(address=account.email).count() > MAX_DELEGATORS
    ):
        raise failed_precondition(
            f"A user can have up to {MAX_DELEGATES} delegates and {MAX_DELEGATORS} delegators."
        )
    return entry


def ask_to_confirm(entry: SettingsAddress) -> None:
    if entry.verified:
        raise failed_precondition("The address is already verified")
    wish = "send mail as" if entry.role == Role.SEND_AS else "forward mail to"
    send_notice(
        sender="Gmail Team <gmail-noreply@google.com>",
        to=[entry.address],
        subject=f"Gmail Confirmation - {wish.capitalize()} {entry.address}",
        text=f"{entry.user} has requested to {wish} your address, {entry.address}.\n",
    )


def remove_address(entry: SettingsAddress) -> None:
    user = entry.user
    if entry.role == Role.SEND_AS and entry.address.lower() == user:
        raise invalid("Cannot delete the primary send-as address")
    entry.delete()
    if entry.details.get("isDefault"):
        change_send_as(
            primary := preferences.addresses_of(user, Role.SEND_AS)[0], primary.details | {"isDefault": True}
        )
    if entry.role == Role.FORWARDING:
        drop_from_filters(user, entry.address)
        if (
            preferences.settings_of(user)["autoForwarding"].get("emailAddress", "").lower()
            == entry.address.lower()
        ):
            change_setting(user, "autoForwarding", {"enabled": False})


def _add(user: str, role: Role, address: str, verified: bool) -> SettingsAddress:
    if not Party("", address).is_valid:
        raise invalid("Invalid email address")
    if preferences.find_address(user, role, address):
        raise already_exists("Requested entity already exists")
    key = SettingsAddress.key_for(user, role, address)
    return SettingsAddress.objects.create(key=key, user=user, role=role, address=address, verified=verified)


def _make_default(alias: SettingsAddress) -> None:
    if not alias.verified:
        raise failed_precondition("An address that is not verified cannot be the default")
    for other in preferences.addresses_of(alias.user, Role.SEND_AS):
        if other.details.pop("isDefault", False):
            other.save()
    alias.details["isDefault"] = True


def _is_anothers(user: str, address: str) -> bool:
    """`ada+tag@` is Ada's too."""
    owner = directory.find_account(address) or directory.find_account(untagged(address))
    return owner is not None and owner.key != user


def _same_domain(user: str, address: str) -> bool:
    return user.partition("@")[2] == address.lower().partition("@")[2]
