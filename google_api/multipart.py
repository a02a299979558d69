"""Splits a multipart body without loading it, and without touching the bytes of its parts."""

import mmap
import re
from dataclasses import dataclass
from email.message import Message
from email.parser import BytesHeaderParser

from google_api.errors import bad_request

MAX_HEAD = 16 * 1024


@dataclass(frozen=True)
class Part:
    headers: Message
    start: int
    stop: int


def split(body: bytes | mmap.mmap, boundary: str | None, most: int) -> list[Part]:
    """Stops after `most` parts."""
    marker = b"--" + (boundary or "").encode(errors="replace")
    opening = boundary and re.search(rb"(?:^|\n)" + re.escape(marker) + rb"[ \t]*(\r?\n)", body)
    if not opening:
        raise bad_request("Malformed multipart body.")
    # Google's Python client frames with LF. Taking a CR as well would cut a byte off its content.
    newline = opening[1]
    delimiter = re.compile(re.escape(newline + marker) + rb"(?:(--)|[ \t]*\r?\n)")
    parts: list[Part] = []
    position = opening.end()
    while len(parts) < most:
        found = delimiter.search(body, position)
        if not found:
            raise bad_request("Missing end boundary in multipart body.")
        headers, length = read_head(body[position : min(found.start() + len(newline), position + MAX_HEAD)])
        parts.append(Part(headers, min(position + length, found.start()), found.start()))
        if found[1]:
            break
        position = found.end()
    return parts


def read_head(data: bytes) -> tuple[Message, int]:
    """The headers at the start of `data`, and where the content after them begins."""
    blank_line = re.search(rb"(?:^|\n)\r?\n", data)
    length = blank_line.end() if blank_line else len(data)
    return BytesHeaderParser().parsebytes(data[:length]), length
