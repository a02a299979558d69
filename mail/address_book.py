"""Finding things among one user's contacts."""

from mail.errors import not_found
from mail.models import Contact, ContactGroup
from worlds.models.records import RecordQuerySet


def contacts_of(user: str, *, other: bool = False) -> RecordQuerySet[Contact]:
    return Contact.objects.filter(user=user, other=other, deleted=False)


def groups_of(user: str) -> RecordQuerySet[ContactGroup]:
    return ContactGroup.objects.filter(user=user, deleted=False)


def access_contact(user: str, key: str, *, other: bool = False) -> Contact:
    if contact := contacts_of(user, other=other).filter(key=key).first():
        return contact
    raise not_found()


def access_group(user: str, key: str) -> ContactGroup:
    if group := groups_of(user).filter(key=key).first():
        return group
    raise not_found()


def member_addresses(group: ContactGroup) -> list[str]:
    """In lower case: the one that each member was added by while they still have it, or else their first."""
    emails = dict(Contact.objects.filter(key__in=group.members).values_list("key", "emails"))
    emails[group.OWNER] = [group.user]
    chosen = {member: group.addresses.get(member, "").lower() for member in group.members if emails[member]}
    return [address if address in emails[member] else emails[member][0] for member, address in chosen.items()]
