"""What every shape is made of."""

from functools import cached_property

from drive import grantees
from google_api.discovery import Json
from worlds.models import Account, Group


class People:
    """Names, fetched once and only if an answer shows any."""

    def __init__(self, me: str = "") -> None:
        self.me = me

    @cached_property
    def names(self) -> dict[str, str]:
        return {one.key: one.name for one in Account.objects.all()} | {
            one.key: one.name for one in Group.objects.all()
        }

    def name(self, address: str) -> str:
        return self.names.get(address) or address.partition("@")[0]

    def user(self, address: str) -> Json:
        return self.author(address) | {
            "photoLink": f"https:{photo(address)}",
            "permissionId": grantees.permission_id(address),
            "emailAddress": address,
        }

    def author(self, address: str) -> Json:
        name = self.name(address)
        return {
            "kind": "drive#user",
            "displayName": name,
            "photoLink": photo(address),
            "me": address == self.me,
        }


def photo(address: str) -> str:
    return f"//lh3.googleusercontent.com/a/{grantees.permission_id(address)}=s64"


def filled(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}
