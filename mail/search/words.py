"""How the words of a mail are indexed, so that Postgres needs no dictionary."""

from collections.abc import Iterable, Mapping

from worlds.parsing.words import words_in

BREAK = "|"  # No phrase matches across it.


def in_field(field: str, words: Iterable[str]) -> list[str]:
    """Words as they are indexed for `field:`, or for a bare term if the field is empty."""
    return [f"{field}:{word}" for word in words] if field else list(words)


def prose_of(fields: Mapping[str, Iterable[str]]) -> str:
    """Every text once for bare terms, and once more under its field, with a space around each word."""
    runs = []
    for field, texts in fields.items():
        for words in map(words_in, filter(None, texts)):
            runs += [words, in_field(field, words)] if field else [words]
    return f" {f' {BREAK} '.join(' '.join(run) for run in runs if run)} "
