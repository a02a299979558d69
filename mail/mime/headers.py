"""Header values to and from their wire form, and edits that leave the rest of a mail's bytes alone."""

import email.utils
import re
from collections.abc import Iterable
from email.base64mime import header_encode
from email.errors import HeaderParseError
from email.header import decode_header
from functools import lru_cache
from typing import NamedTuple

from worlds.parsing.documents import UNSTORABLE
from worlds.parsing.text import codec_for
from worlds.seeding.fields import ADDRESS

LINE_LENGTH = 78

_WORD = r"=\?[^?\s]+\?[bBqQ]\?[^?]*\?="
_ENCODED_WORDS = re.compile(rf"{_WORD}(?:\s*{_WORD})*")
_FIELD = re.compile(rb"([!-9;-~]*):[^\r\n]*(?:(?:\r\n|\r|\n)[ \t][^\r\n]*)*(?:\r\n|\r|\n|\Z)")
_LENIENT = {"strict": False} if hasattr(email.utils, "supports_strict_parsing") else {}


class Party(NamedTuple):
    name: str
    address: str

    @classmethod
    def of(cls, text: str) -> "Party":
        """From one `address` or `Name <address>`, whatever the name holds."""
        name, bracket, address = text.strip().rpartition("<")
        if not bracket:
            return cls("", address)
        return cls(email.utils.unquote(name.strip()), address.removesuffix(">").strip())

    @property
    def is_valid(self) -> bool:
        return bool(ADDRESS.fullmatch(self.address))

    def __str__(self) -> str:
        name = f'"{email.utils.quote(self.name)}"' if re.search(r'[][\\()<>@,:;".]', self.name) else self.name
        return f"{name} <{self.address}>" if name else self.address


def to_text(data: bytes, charset: str | None = None) -> str:
    """Text that Postgres can keep, whatever the bytes are and whichever charset they claim."""
    charset = (charset or "utf-8").lower().partition("*")[0]
    codec = "utf-8" if charset == "us-ascii" else codec_for(charset)
    try:
        text = data.decode(codec)
    except (LookupError, ValueError):
        try:
            text = data.decode("cp1252" if codec == "utf-8" and _is_legacy(data) else codec, "replace")
        except (LookupError, ValueError):
            text = to_text(data)
    return UNSTORABLE.sub("\ufffd", text)


def decode(value: str) -> str:
    return _ENCODED_WORDS.sub(_decode_words, value) if "=?" in value else value


def parties(*values: str) -> list[Party]:
    """The parser is slow. A few people write most mail, and all copies of one have the same long list."""
    is_short = sum(map(len, values)) < 300
    return list((_short_lists if is_short else _long_lists)(values))


def _parties(values: tuple[str, ...]) -> list[Party]:
    try:
        pairs = email.utils.getaddresses(list(values), **_LENIENT)
    except RecursionError:  # Comments and groups can nest without end.
        return [Party("", value) for value in values]
    return [Party(decode(name), address) for name, address in pairs if name or address]


_short_lists, _long_lists = lru_cache(maxsize=8192)(_parties), lru_cache(maxsize=2)(_parties)


def is_address_list(value: str) -> bool:
    """The parser passes over a broken address in silence, so every `@` must be accounted for."""
    found, unquoted = parties(value), re.sub(rf'"(?:[^"\\]|\\.)*"|\([^()]*\)|{_WORD}', "", value)
    return all(party.is_valid for party in found) and len(found) >= unquoted.count("@")


def message_ids(value: str) -> list[str]:
    return re.findall(r"<[^<>]+>", value) or value.split()


def one_line(text: str) -> str:
    return " ".join(text.splitlines())


def field(name: str, value: str) -> bytes:
    """A whole header line. The value reads back exactly, and nothing in it can start another header."""
    return _folded(name, value if _is_plain(value) else encoded(value))


def address_field(name: str, listed: Iterable[Party]) -> bytes:
    def written(party: Party) -> str:
        address = "".join(party.address.split())
        plain = _is_plain(party.name) and "  " not in party.name
        return str(Party(party.name, address)) if plain else f"{encoded(party.name)} <{address}>"

    return _folded(name, ", ".join(map(written, listed)))


def encoded(text: str) -> str:
    pieces = (text[start : start + 11] for start in range(0, len(text), 11))  # At most 44 bytes each.
    return " ".join(header_encode(piece.encode(), "utf-8") for piece in pieces)


def rewrite(raw: bytes, *, drop: Iterable[str] = (), first: bytes = b"", last: bytes = b"") -> bytes:
    """The mail without the headers named in `drop`, and with more lines before and after the others."""
    dropped = {name.lower().encode() for name in drop}
    # The parser passes over these lines, so headers can follow them.
    stray = re.compile(rb"(?:(?:From |[ \t])[^\r\n]*(?:\r\n|\r|\n|\Z))*")
    kept, position = [], 0
    while (skipped := stray.match(raw, position)) and (found := _FIELD.match(raw, skipped.end())):
        if found[1].lower() not in dropped:
            kept.append(found[0].rstrip(b"\r\n") + b"\r\n")
        position = found.end()
    body = re.sub(rb"\A(?:\r\n|\r|\n)", b"", raw[position:])
    return b"".join([first, *kept, last, b"\r\n", body])


def garbled(raw: bytes) -> bytes:
    """The mail with its subject and names as Gmail sends them where they were written in raw UTF-8."""
    lines, position = [], 0
    while found := _FIELD.match(raw, position):
        line, name, position = found[0], found[1].decode(), found.end()
        if not line.isascii() and name.lower() in ("subject", "from", "to", "cc", "bcc", "reply-to"):
            value = re.sub(r"[\r\n]", "", to_text(line[len(name) + 1 :])).strip()
            if name.lower() == "subject":
                line = field(name, decode(_misread(value)))
            else:
                named = email.utils.getaddresses([value], **_LENIENT)
                line = address_field(name, [Party(decode(_misread(who)), at) for who, at in named if at])
        lines.append(line)
    return b"".join([*lines, raw[position:]])


def _misread(text: str) -> str:
    """UTF-8 taken for Latin-1, and that again for Windows-1252: é becomes ÃƒÂ©."""
    return text.encode().decode("latin-1").encode().decode("cp1252", "replace")


def with_crlf(raw: bytes) -> bytes:
    """Line ends as they travel. Mail with a binary part is left alone, since that would damage it."""
    if re.search(rb"(?im)^content-transfer-encoding:\s*binary", raw):
        return raw
    return raw.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")


def _is_legacy(data: bytes) -> bool:
    """Whether bytes that are not UTF-8 hold no UTF-8 character at all, rather than a damaged one."""
    return data.decode("utf-8", "ignore").isascii()


def _is_plain(value: str) -> bool:
    simple = value.isascii() and value.isprintable() and value == value.strip() and "=?" not in value
    return simple and (len(value) < 900 or max(map(len, value.split())) < 900)


def _folded(name: str, value: str) -> bytes:
    if value and len(name) + len(value) <= LINE_LENGTH - len(": ") and not value.endswith(" "):
        return f"{name}: {value}\r\n".encode()
    lines = [f"{name}:"]
    for index, word in enumerate(re.findall(" +[^ ]+", f" {value}")):
        if index and len(lines[-1]) + len(word) > LINE_LENGTH:
            lines.append("")
        lines[-1] += word
    return "\r\n".join([*lines, ""]).encode()


def _decode_words(found: re.Match[str]) -> str:
    try:
        pieces = decode_header(found[0])
    except (HeaderParseError, ValueError):
        return found[0]
    return "".join(to_text(data, charset) if isinstance(data, bytes) else data for data, charset in pieces)
