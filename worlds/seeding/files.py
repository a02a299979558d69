"""From the files that a person uploads to one seed document."""

from collections.abc import Iterable
from typing import Any

from worlds.documents import Unreadable, decode_text, parse_document
from worlds.errors import Fault, Faulty


def read_files(files: Iterable[tuple[str, bytes]]) -> dict[str, Any]:
    """Several files make one seed: their lists are joined, and users are matched by address."""
    seed: dict[str, Any] = {}
    faults: list[Fault] = []
    for name, data in files:
        try:
            document = parse_document(decode_text(data))
            if not isinstance(document, dict):
                raise Unreadable("A seed is a mapping with a `users` key.")
            _merge(seed, document, "")
        except Unreadable as error:
            faults.append(error.fault(name))
    if faults:
        raise Faulty("The seed", faults)
    return seed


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
