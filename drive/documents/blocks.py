"""Pieces of documents, stored once in a world under their hash.

A version names its blocks, so an edit stores only those that it changed, and a copy stores none.
"""

import base64
import hashlib
import zlib
from collections.abc import Iterable, Iterator, Sequence

from drive.models import Block

KEY_BYTES = 15
USUAL_CHARACTERS = 1500


def key_of(text: str) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()[:KEY_BYTES]).decode()


def store(texts: Sequence[str]) -> list[str]:
    """Give the key of each text, and store those that the world does not have yet."""
    keys = [key_of(text) for text in texts]
    new = dict(zip(keys, texts, strict=True))
    for block in Block.objects.filter(key__in=list(new)).only("key"):
        del new[block.key]
    Block.put([Block(key=key, text=text) for key, text in new.items()])
    return keys


def read(keys: Sequence[str]) -> list[str]:
    found = {block.key: block.text for block in Block.objects.filter(key__in=list(set(keys))).order_by()}
    return [found[key] for key in keys]


def cut(lines: Iterable[str], usual: int = USUAL_CHARACTERS) -> Iterator[list[str]]:
    """Group lines into blocks of about `usual` characters.

    A line's own hash decides whether it ends a block, so inserting one leaves the other blocks as they were.
    """
    group: list[str] = []
    size = 0
    for line in lines:
        group.append(line)
        size += len(line)
        if zlib.crc32(line.encode()) % usual < len(line) or size >= 2 * usual:
            yield group
            group, size = [], 0
    if group:
        yield group
