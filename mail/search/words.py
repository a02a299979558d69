"""How the words of a mail are indexed, so that Postgres needs no dictionary."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from worlds.parsing.words import words_in

BREAK = "|"  # No phrase matches across it.
SHORT_TEXT = 100


def in_field(field: str, words: Iterable[str]) -> list[str]:
    """Words as they are indexed for `field:`, or for a bare term if the field is empty."""
    return [f"{field}:{word}" for word in words] if field else list(words)


def prose_of(fields: Mapping[str, Iterable[str]]) -> str:
    """Every text once for bare terms, and once more under its field, with a space around each word."""
    runs: list[str] = []
    for field, texts in fields.items():
        for text in texts:
            runs += _short_runs(field, text) if len(text) < SHORT_TEXT else _runs(field, text)
    return f" {f' {BREAK} '.join(filter(None, runs))} "


def _runs(field: str, text: str) -> tuple[str, ...]:
    words = words_in(text)
    return (" ".join(words), " ".join(in_field(field, words))) if field else (" ".join(words),)


_short_runs = lru_cache(maxsize=8192)(_runs)  # The same names and addresses come again and again.
