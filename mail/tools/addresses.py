"""Addresses as the mail tools keep them: bare, with the domain in lower case."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator

from mail.mime.headers import Party

RESERVED_ENDINGS = ("test", "local", "invalid", "localhost", "arpa", "onion")


def normal(address: str) -> str:
    local, at, domain = address.rpartition("@")
    return f"{local}{at}{domain.lower()}"


def joined(addresses: Iterable[str]) -> str:
    return ", ".join(map(normal, addresses))


def pieces(text: str | None) -> list[str]:
    return [piece.strip() for piece in (text or "").split(",") if piece.strip()]


def checked(text: str) -> str:
    """`Name <address>` shrinks to the address."""
    party = Party.of(text)
    if (
        not party.is_valid
        or "@" in party.name
        or any("" in side.split(".") for side in party.address.split("@"))
    ):
        raise ValueError(f"{text!r} is not a mail address")
    return normal(party.address)


def _deliverable(address: str) -> str:
    *names, ending = address.rpartition("@")[2].split(".")
    if not names or ending in RESERVED_ENDINGS:
        raise ValueError(f"The domain of {address!r} cannot receive mail")
    return address


# A world may hold any address, so only a new entry of the address book must be one that works everywhere.
Address = Annotated[str, AfterValidator(checked)]
NewAddress = Annotated[Address, AfterValidator(_deliverable)]
