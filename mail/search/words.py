"""What a word is. Mail and queries are split by the same rule, so Postgres needs no dictionary."""

import unicodedata
from collections.abc import Iterable, Mapping

MAX_WORD = 100
BREAK = "|"  # No phrase matches across it.

# Scripts that put no spaces between words. Each character counts as one, and a term is a phrase of them.
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "IDEOGRAPHIC", "THAI", "LAO", "KHMER", "MYANMAR")


class _Spacing(dict[int, str]):
    """A table for `str.translate` that fills itself. `\\w` would cut Hindi words at every vowel sign."""

    def __missing__(self, code: int) -> str:
        character, category = chr(code), unicodedata.category(chr(code))
        name = unicodedata.name(character, "")
        if category == "Cf" or name.startswith("VARIATION"):
            self[code] = ""
        elif category[0] not in "LMN" and category != "So":
            self[code] = " "
        else:
            self[code] = f" {character} " if category == "So" or name.startswith(_UNSPACED) else character
        return self[code]


_SPACING = _Spacing()


def words_in(text: str) -> list[str]:
    return [
        word[:MAX_WORD] for word in unicodedata.normalize("NFKC", text).casefold().translate(_SPACING).split()
    ]


def in_field(field: str, words: Iterable[str]) -> list[str]:
    """Words as they are indexed for `field:`, or for a bare term if the field is empty."""
    return [f"{field}:{word}" for word in words] if field else list(words)


def prose_of(fields: Mapping[str, Iterable[str]]) -> str:
    """Every text once for bare terms, and once more under its field, with a space around each word."""
    runs = []
    for field, texts in fields.items():
        for words in map(words_in, texts):
            runs += [words, in_field(field, words)] if field else [words]
    return f" {f' {BREAK} '.join(' '.join(run) for run in runs if run)} "
