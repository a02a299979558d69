"""Gmail's query syntax. Like Gmail, it makes what sense it can of anything, such as a stray bracket."""

from collections.abc import Iterator
from functools import cache, lru_cache

from django.conf import settings
from lark import Lark, Token, Tree

from mail.errors import invalid
from mail.search.operators import OPERATORS, REFUSED, term
from mail.search.tree import EVERYTHING, All, AnyOf, Near, Node, Not, Phrase

GRAMMAR = rf"""
    all: either*
    ?either: near (_OR near)*
    ?near: unary (AROUND unary)*
    ?unary: _NOT unary -> negated
          | OPERATOR unary -> scoped
          | _OPEN all _CLOSE
          | _BEGIN either* _END -> either
          | WORD
          | QUOTED

    _OR.2: /(OR|\|)(?![^\s(){{}}"])/
    _AND.2: /AND(?![^\s(){{}}"])/
    AROUND.2: /AROUND\s+[0-9]{{1,9}}(?![^\s(){{}}"])/
    OPERATOR.2: /(?ai:{"|".join([*OPERATORS, *REFUSED])}):/
    _NOT.2: /-(?=[^\s)}}-])/
    _OPEN: "("
    _CLOSE: ")"
    _BEGIN: "{{"
    _END: "}}"
    QUOTED: /["“”][^"“”]*["“”]?/
    WORD: /[^\s(){{}}"“”]+/
    %ignore /\s+/
    %ignore _AND
"""
_CLOSERS = {"_OPEN": "_CLOSE", "_BEGIN": "_END"}
_PREFIXES, _INFIXES = ("_NOT", "OPERATOR"), ("_OR", "AROUND")
MAX_DISTANCE = 255  # The most that a Postgres pattern can count.


def parse_query(query: str, user: str, operator: str = "") -> Node:
    """`user` is who `me` stands for. With an `operator`, the query reads as `operator:(query)`."""
    if len(query.encode()) > settings.MAX_QUERY_BYTES:
        raise invalid(f"The query is over {settings.MAX_QUERY_BYTES:,} bytes (WORLDS_MAX_QUERY_BYTES).")
    return _meaning(_syntax(query), operator, user, 0) or EVERYTHING


class _Repair:
    """Pairs up brackets and drops operators that lack an operand, so that the parser never fails."""

    always_accept = ()

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        closers: list[str] = []
        waiting: list[Token] = []
        after_term = False
        for token in stream:
            if token.type in _INFIXES and waiting and waiting[-1].end_pos == token.start_pos:
                token = Token("WORD", token)  # As in `subject:OR`.
            if token.type in _INFIXES:
                waiting = [token] if after_term else []
            elif token.type in _PREFIXES:
                waiting.append(token)
            elif token.type in _CLOSERS.values():
                if closers:
                    yield Token(closers.pop(), "")
                    waiting, after_term = [], True
            else:
                yield from [*waiting, token]
                waiting, after_term = [], token.type not in _CLOSERS
                closers += [] if after_term else [_CLOSERS[token.type]]
                if len(closers) > settings.MAX_QUERY_DEPTH:
                    raise _too_deep()
        yield from (Token(closer, "") for closer in reversed(closers))


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, start="all", parser="lalr", lexer="basic", postlex=_Repair())


@lru_cache(maxsize=1024)
def _syntax(query: str) -> Tree[Token]:
    return _parser().parse(query)


def _meaning(syntax: Tree[Token] | Token, operator: str, user: str, prefixes: int) -> Node | None:
    if isinstance(syntax, Token):
        return term(operator, syntax.strip('"“”'), user)
    if prefixes > 2 * settings.MAX_QUERY_DEPTH:
        raise _too_deep()
    children = syntax.children
    if syntax.data == "scoped":
        return _meaning(children[1], str(children[0]).lower().rstrip(":"), user, prefixes + 1)
    if syntax.data == "negated":
        inner = _meaning(children[0], operator, user, prefixes + 1)
        return inner and Not(inner)
    operands = children[::2] if syntax.data == "near" else children
    meanings = [_meaning(operand, operator, user, prefixes) for operand in operands]
    if syntax.data == "near":
        for one, around, other in zip(meanings[:], children[1::2], meanings[1:], strict=False):
            if isinstance(one, Phrase) and isinstance(other, Phrase):
                meanings.append(Near(one, other, min(int(str(around).split()[1]), MAX_DISTANCE)))
    terms = tuple(meaning for meaning in meanings if meaning)
    if len(terms) < 2:
        return next(iter(terms), None)
    return AnyOf(terms) if syntax.data == "either" else All(terms)


def _too_deep() -> Exception:
    return invalid(f"The query is nested more than {settings.MAX_QUERY_DEPTH} deep (WORLDS_MAX_QUERY_DEPTH).")
