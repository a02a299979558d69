"""From the files that a person uploads to one seed document."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from worlds.documents import Unreadable, decode_text, parse_document
from worlds.errors import Fault, Faulty
from worlds.seeding.fields import faults_in

Json = dict[str, Any]


@dataclass(frozen=True)
class SeedFile:
    name: str
    data: bytes

    @cached_property
    def document(self) -> Any:
        """As YAML or JSON. Raises `Unreadable`."""
        return parse_document(decode_text(self.data))

    def has_key(self, *keys: str) -> bool:
        """Whether it is a mapping with one of these keys, and not a seed in our own format."""
        try:
            document = self.document
        except Unreadable:
            return False
        return isinstance(document, dict) and "users" not in document and any(key in document for key in keys)


@dataclass(frozen=True)
class SeedFormat:
    """A kind of file that is not in our own format."""

    recognises: Callable[[SeedFile], bool]
    # Given the seed so far, it gives a seed document. It may raise Unreadable, Faulty or ValidationError.
    read: Callable[[SeedFile, Json], Json]
    # A file that does not say whose it is is read after the others, and belongs to the seed's first user.
    names_users: bool = True


SEED_FORMATS: list[SeedFormat] = []  # Apps add to it. The first that recognises a file reads it.


def read_files(files: Iterable[tuple[str, bytes]]) -> Json:
    """Several files make one seed: their lists are joined, and users are matched by address."""
    seed: Json = {}
    faults: list[Fault] = []
    known = [(file, _format_of(file)) for file in (SeedFile(*pair) for pair in files)]
    for file, format in sorted(known, key=lambda pair: not pair[1].names_users):
        try:
            _merge(seed, format.read(file, seed), "")
        except Unreadable as error:
            faults.append(error.fault(file.name))
        except (Faulty, ValidationError) as error:
            found = error.faults if isinstance(error, Faulty) else faults_in(error)
            faults += [replace(one, place=", ".join(filter(None, [file.name, one.place]))) for one in found]
    if faults:
        raise Faulty("The seed", faults)
    return seed


def _format_of(file: SeedFile) -> SeedFormat:
    return next((format for format in SEED_FORMATS if format.recognises(file)), _OWN_FORMAT)


def _read_own(file: SeedFile, seed: Json) -> Json:
    if not isinstance(file.document, dict):
        raise Unreadable("A seed is a mapping with a `users` key.")
    return file.document


_OWN_FORMAT = SeedFormat(lambda file: True, _read_own)


def _merge(into: dict[str, Any], addition: dict[str, Any], path: str) -> None:
    for key, new in addition.items():
        old = into.get(key)
        if old is None:
            into[key] = new
        elif isinstance(old, dict) and isinstance(new, dict):
            _merge(old, new, f"{path}{key}.")
        elif isinstance(old, list) and isinstance(new, list):
            into[key] = _merge_users(old, new) if (path, key) == ("", "users") else old + new
        elif new is not None and str(old).lower() != str(new).lower():
            raise Unreadable(f"{path}{key} is {new!r} here and {old!r} in an earlier file.")


def _merge_users(old: list[Any], new: list[Any]) -> list[Any]:
    known = {str(user.get("email")).lower(): user for user in old if isinstance(user, dict)}
    added = []
    for user in new:
        if isinstance(user, dict) and (address := str(user.get("email")).lower()) in known:
            _merge(known[address], user, f"{address}: ")
        else:
            added.append(user)
    return old + added
