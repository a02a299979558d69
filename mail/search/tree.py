"""What a search asks for, whichever syntax it was written in."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal


@dataclass(frozen=True)
class All:
    terms: "tuple[Node, ...]"


@dataclass(frozen=True)
class AnyOf:
    terms: "tuple[Node, ...]"


@dataclass(frozen=True)
class Not:
    term: "Node"


@dataclass(frozen=True)
class Phrase:
    """Whole words in a row, in one field, or anywhere if `field` is empty."""

    field: str
    words: tuple[str, ...]


@dataclass(frozen=True)
class Near:
    one: Phrase
    other: Phrase
    distance: int


@dataclass(frozen=True)
class Substring:
    """Text in any case and at any place in a field. Addresses count without their display names."""

    field: Literal["subject", "text", "sender", "to", "cc", "bcc", "filenames"]
    text: str


@dataclass(frozen=True)
class HasLabel:
    label_id: str


@dataclass(frozen=True)
class LabelNamed:
    name: str


@dataclass(frozen=True)
class InFolder:
    """The mail tools' folder, in any case."""

    name: str


@dataclass(frozen=True)
class Tagged:
    """Among the labels that a state file gave it, in any case."""

    name: str


@dataclass(frozen=True)
class Has:
    what: Literal["attachment", "user labels", "schedule"]


@dataclass(frozen=True)
class Since:
    moment: datetime


@dataclass(frozen=True)
class Larger:
    size: int


@dataclass(frozen=True)
class MessageId:
    value: str


@dataclass(frozen=True)
class Anywhere:
    """Matches everything, and asks for spam and trash as well."""


Node = (
    All
    | AnyOf
    | Not
    | Phrase
    | Near
    | Substring
    | HasLabel
    | LabelNamed
    | InFolder
    | Tagged
    | Has
    | Since
    | Larger
    | MessageId
    | Anywhere
)

EVERYTHING = All(())
NOTHING = AnyOf(())
