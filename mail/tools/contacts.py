"""Tools for the address book. They know a contact or a group by its address, so one without is not shown."""

from typing import Annotated

from pydantic import Field

from google_api.discovery import Json
from mail import ids, person
from mail.actions import contacts
from mail.address_book import contacts_of, groups_of, member_addresses
from mail.models import Contact, ContactGroup
from mail.tools.addresses import Address, NewAddress, normal
from mail.tools.base import Box, mail_tool, not_found, refused

LOOK, EDIT = "people.people.connections.list", "people.people.createContact"
Members = Annotated[list[Address], Field(min_length=1, description="Contacts' addresses, or your own.")]


def contact_rows(user: str) -> list[tuple[Contact, Json]]:
    """One for each address, oldest first."""
    rows: dict[str, tuple[Contact, Json]] = {}
    for contact in contacts_of(user):
        for address in person.values_of(contact.fields, "emailAddresses"):
            rows.setdefault(address.strip().lower(), (contact, _contact(contact, address.strip())))
    return list(rows.values())


def group_rows(user: str) -> list[tuple[ContactGroup, Json]]:
    return [(group, _group(group)) for group in groups_of(user).exclude(email="")]


@mail_tool("core contacts", LOOK)
def get_contacts(box: Box) -> Json:
    """List the contacts by name. Groups are listed apart, by get_groups."""
    return {"contacts": search_contacts(box, query="")["contacts"]}


@mail_tool("contacts", LOOK)
def search_contacts(box: Box, *, query: str) -> Json:
    """Find the contacts whose name or address contains the query, in any case."""
    found = _matching(box, "mail.contact", [(one.key, row) for one, row in contact_rows(box.user)], query)
    return {"contacts": found, "total": len(found)}


@mail_tool("contacts", EDIT, writes=True)
def add_contact(box: Box, *, email: NewAddress, name: str) -> Json:
    """Add a person to the address book."""
    _require_free(box, email, "Contact")
    contact = contacts.create_contact(box.user, person.simple_person(email, name))
    box.touch("mail.contact", contact.key, "wrote")
    return {"status": "created", "contact": _contact(contact, email)}


@mail_tool("contacts", EDIT, writes=True)
def edit_contact(box: Box, *, email: Address, name: str | None = None) -> Json:
    """Rename the contact that has this address."""
    contact = _access_contact(box, email)
    if name is not None:
        others = {field: value for field, value in contact.fields.items() if field != "names"}
        contacts.change_contact(contact, others | person.simple_person(name=name))
    spelled = person.values_of(contact.fields, "emailAddresses")[contact.emails.index(email.lower())]
    return {"status": "updated", "contact": _contact(contact, spelled.strip())}


@mail_tool("contacts", EDIT, writes=True)
def delete_contact(box: Box, *, email: Address) -> Json:
    """Remove a contact. Take them out of their groups first."""
    holding = [
        row["email"] for _, row in group_rows(box.user) if email.lower() in map(str.lower, row["members"])
    ]
    if holding:
        raise refused(f"Contact {email} is a member of groups: {', '.join(holding)}")
    contacts.delete_contacts(box.user, [_access_contact(box, email)])
    return {"status": "deleted", "email": email}


@mail_tool("contacts toolathlon_legacy", LOOK)
def get_groups(box: Box) -> Json:
    """List the groups by name, with their members. Mail to a group's address goes to them."""
    return {"groups": search_groups(box, query="")["groups"]}


@mail_tool("contacts", LOOK)
def search_groups(box: Box, *, query: str) -> Json:
    """Find the groups whose name or address contains the query, in any case."""
    found = _matching(box, "mail.contact_group", [(one.key, row) for one, row in group_rows(box.user)], query)
    return {"groups": found, "total": len(found)}


@mail_tool("contacts", EDIT, writes=True)
def add_group(box: Box, *, email: NewAddress, name: str, members: Members) -> Json:
    """Make a group: one address that stands for several contacts."""
    _require_free(box, email, "Group")
    group = ContactGroup(key=ids.new_group_id(), user=box.user, email=email)
    contacts.save_mailing_list(group, name, _members(box, members))
    box.touch("mail.contact_group", group.key, "wrote")
    return {"status": "created", "group": _group(group)}


@mail_tool("contacts", EDIT, writes=True)
def edit_group(box: Box, *, email: Address, name: str | None = None, members: Members | None = None) -> Json:
    """Rename a group, or replace its whole list of members."""
    group = _access_group(box, email)
    kept = {key: group.addresses.get(key, "") for key in group.members}
    contacts.save_mailing_list(
        group, group.name if name is None else name, _members(box, members) if members else kept
    )
    return {"status": "updated", "group": _group(group)}


@mail_tool("contacts", EDIT, writes=True)
def delete_group(box: Box, *, email: Address) -> Json:
    """Remove a group. Its members stay in the address book."""
    contacts.delete_group(_access_group(box, email))
    return {"status": "deleted", "email": email}


def _contact(contact: Contact, address: str) -> Json:
    return {"email": normal(address), "name": person.name_of(contact.fields)}


def _group(group: ContactGroup) -> Json:
    spelled = {address.lower(): normal(address) for address in group.addresses.values()}
    members = [spelled.get(address, address) for address in member_addresses(group)]
    return {"email": normal(group.email), "name": group.name, "members": members}


def _matching(box: Box, kind: str, rows: list[tuple[str, Json]], query: str) -> list[Json]:
    found = [
        (key, row)
        for key, row in rows
        if any(query.lower() in row[name].lower() for name in ("name", "email"))
    ]
    for key in dict(found):
        box.touch(kind, key, "read")
    return sorted((row for _, row in found), key=lambda row: row["name"].lower())


def _access_contact(box: Box, email: str) -> Contact:
    if (contact := contacts_of(box.user).filter(emails__contains=[email.lower()]).first()) is None:
        raise not_found("Contact", email)
    box.touch("mail.contact", contact.key, "wrote")
    return contact


def _access_group(box: Box, email: str) -> ContactGroup:
    if (group := groups_of(box.user).filter(email__iexact=email).first()) is None:
        raise not_found("Group", email)
    box.touch("mail.contact_group", group.key, "wrote")
    return group


def _require_free(box: Box, email: str, noun: str) -> None:
    known = contacts_of(box.user).filter(emails__contains=[email.lower()])
    if known.exists() or groups_of(box.user).filter(email__iexact=email).exists():
        raise refused(f"{noun} already exists: {email}")


def _members(box: Box, addresses: list[str]) -> dict[str, str]:
    keys = {box.user: ContactGroup.OWNER} | {
        row["email"].lower(): one.key for one, row in contact_rows(box.user)
    }
    members: dict[str, str] = {}
    for address in addresses:
        if (key := keys.get(address.lower())) is None:
            raise refused(f"A member must be a contact or the mailbox's owner: {address}")
        if key in members:
            raise refused(f"A member is listed twice: {address}")
        members[key] = address
    return members
