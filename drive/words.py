"""Text as search and sorting see it."""

import re
import unicodedata

# Chinese and Japanese put no spaces between words, so each of their characters counts as one.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_SORTED_LENGTH = 300  # Keeps an index entry within Postgres's limit.


def split(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def spaced(text: str) -> str:
    """Every word between spaces, so that words, prefixes and phrases are all substrings."""
    return f" {' '.join(split(text))} "


def alphabetical(name: str) -> str:
    return name.casefold()[:_SORTED_LENGTH]


def natural(name: str) -> str:
    """Sorts 2 before 12."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), alphabetical(name))
