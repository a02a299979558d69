"""The mail tools' query syntax: substrings, and fewer operators than Gmail has."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

from django.conf import settings

from mail.errors import invalid
from mail.search import tree
from mail.search.tree import EVERYTHING, NOTHING, All, AnyOf, HasLabel, Node, Not, Substring
from mail.system_labels import IMPORTANT, UNREAD
from worlds.scope import current_world

TOKEN = re.compile(r'-?(?:\w+:)?\(|\)|-?(?:\w+:)?"[^"]*"|[^\s()]+')
FIELDS: dict[str, Any] = {
    "from": "sender",
    "filename": "filenames",
    **{name: name for name in ("to", "cc", "bcc", "subject")},
}
FLAGS: dict[str, Node] = {
    "unread": HasLabel(UNREAD),
    "read": Not(HasLabel(UNREAD)),
    "important": HasLabel(IMPORTANT),
}
DAYS = {"d": 1, "m": 30, "y": 365}


class Query:
    def __init__(self, text: str) -> None:
        if len(text.encode()) > settings.MAX_QUERY_BYTES:
            raise invalid(f"The query is over {settings.MAX_QUERY_BYTES:,} bytes (WORLDS_MAX_QUERY_BYTES).")
        self.warnings: list[str] = []
        self._tokens = iter(TOKEN.findall(text))
        self.tree = self._group("", 0) or NOTHING

    def _group(self, scope: str, depth: int) -> Node | None:
        """Up to the closing bracket. `scope` is the operator before it, as in `from:(ada OR bo)`."""
        if depth > settings.MAX_QUERY_DEPTH:
            raise invalid(
                f"The query is nested more than {settings.MAX_QUERY_DEPTH} deep (WORLDS_MAX_QUERY_DEPTH)."
            )
        choices: list[list[Node]] = []
        ors = 0
        for token in self._tokens:
            if token == ")" and depth:
                break
            if token == "OR":
                ors += 1
            elif token not in (")", "-") and (term := self._term(token, scope, depth)):
                if ors == 1 and choices:
                    choices[-1].append(term)
                else:
                    choices.append([term])
                ors = 0
        return All(tuple(AnyOf(tuple(terms)) for terms in choices)) if choices else None

    def _term(self, token: str, scope: str, depth: int) -> Node | None:
        word = token.removeprefix("-")
        node = self._group(word[:-1] or scope, depth + 1) if word.endswith("(") else self._word(word, scope)
        return node and (Not(node) if word != token else node)

    def _word(self, word: str, scope: str) -> Node:
        word = word.lower()
        if not scope and (_is_quoted(word) or ":" not in word):
            return _anywhere(_unquoted(word))
        operator, _, value = (scope.lower() + word).partition(":")
        if operator not in OPERATORS:
            self._warn(
                f"Unsupported Gmail search operator '{operator}:'; it will be treated as a text token."
            )
            return _anywhere(f"{operator}:{value}")
        try:
            return OPERATORS[operator](operator, value) if (value := _unquoted(value)) else NOTHING
        except ValueError as error:
            self._warn(str(error))
            return NOTHING

    def _warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)


def _is_quoted(text: str) -> bool:
    return len(text) > 1 and text[0] == text[-1] == '"'


def _unquoted(text: str) -> str:
    return text[1:-1] if _is_quoted(text) else text


def _anywhere(text: str) -> Node:
    return AnyOf(
        (
            Substring("subject", text),
            Substring("text", text),
            Substring("sender", text),
            Substring("to", text),
        )
    )


def _is(operator: str, value: str) -> Node:
    if value not in FLAGS:
        raise ValueError(f"Unsupported is: value '{value}'. Supported values: {', '.join(FLAGS)}.")
    return FLAGS[value]


def _has(operator: str, value: str) -> Node:
    if value not in ("attachment", "attachments"):
        raise ValueError(f"Unsupported has: value '{value}'. Supported values: attachment.")
    return tree.Has("attachment")


def _day(operator: str, value: str) -> Node:
    try:
        since = tree.Since(datetime.strptime(value.replace("-", "/"), "%Y/%m/%d").replace(tzinfo=UTC))
    except ValueError:
        raise ValueError(f"Invalid {operator}: date '{value}'. Use YYYY/MM/DD or YYYY-MM-DD.") from None
    return since if operator == "after" else Not(since)


def _age(operator: str, value: str) -> Node:
    if not (found := re.fullmatch("([0-9]+)([dmy])", value)):
        advice = "Use a non-negative number followed by d, m, or y."
        raise ValueError(f"Invalid {operator}: duration '{value}'. {advice}")
    try:
        since: Node = tree.Since(current_world().now - timedelta(days=int(found[1]) * DAYS[found[2]]))
    except (OverflowError, ValueError):  # Before the calendar begins.
        since = EVERYTHING
    return since if operator == "newer_than" else Not(since)


OPERATORS: dict[str, Callable[[str, str], Node]] = {
    **{name: lambda operator, value: Substring(FIELDS[operator], value) for name in FIELDS},
    "in": lambda _, value: tree.InFolder(value),
    "label": lambda _, value: AnyOf((tree.InFolder(value), tree.Tagged(value), tree.LabelNamed(value))),
    "is": _is,
    "has": _has,
    "after": _day,
    "before": _day,
    "newer_than": _age,
    "older_than": _age,
}
