"""How Drive stores, converts and reads each native type. A service above Drive may register its own."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from drive import mime
from drive.documents import docs, sheets
from google_api.discovery import Json
from worlds.parsing.documents import UNSTORABLE
from worlds.parsing.text import decode_text

_OPEN_DOCS = ("application/rtf", "application/vnd.oasis.opendocument.text")
_OPEN_SHEETS = (
    "application/vnd.oasis.opendocument.spreadsheet",
    "application/x-vnd.oasis.opendocument.spreadsheet",
)


@dataclass(frozen=True)
class Version:
    """The content of a file at one revision. It never changes, so copies and revisions share it."""

    data: bytes  # Stored whole on each write, so a large document keeps only the keys of its blocks here.
    content_type: str
    # The text to search, in named parts that are indexed one by one. None indexes `Format.text` whole.
    parts: Mapping[str, str] | None = None
    size: int | None = None  # What Drive reports, if not the length of `data`.
    warnings: Sequence[str] = ()  # What a conversion could not keep.


class Format(ABC):
    """Each method that takes `data` and `content_type` gets those of a `Version`, of any release."""

    imports: Sequence[str]
    exports: Sequence[str]
    # What Google converts and we do not.
    other_imports: Sequence[str]
    other_exports: Sequence[str]

    @abstractmethod
    def convert(self, data: bytes, source_type: str) -> Version:
        """Read an upload of a type in `imports`. Raises `Unreadable`."""

    @abstractmethod
    def export(self, data: bytes, content_type: str, wanted: str, title: str) -> bytes:
        """Write a type in `exports`."""

    def seed_as_markdown(self, value: Json) -> str:
        """What `from_seed` would make, for the admin to edit. It needs no world."""
        return ""

    @abstractmethod
    def text(self, data: bytes, content_type: str) -> str:
        """What checks on `drive.file` see."""

    @abstractmethod
    def to_seed(self, data: bytes, content_type: str) -> Json:
        """The content keys of a seed that loads the same again."""

    def preview(self, data: bytes, content_type: str) -> str:
        """HTML for the admin, with every text in it escaped. Without any, the admin shows `text`."""
        return ""

    def text_of_office_file(self, data: bytes) -> str:
        """The text of a docx or xlsx file that was not converted. Raises `Unreadable`."""
        return ""

    def from_plain_seed(self, data: bytes, content_type: str) -> Version:
        """Store a seed's `text`, `markdown`, `rows` or `tabs`, which come as a plain format keeps them."""
        return Version(data, content_type)

    def from_seed(self, value: Json) -> Version:
        """Store a seed's `document` or `workbook`. Raises `ValueError`."""
        raise ValueError("The service that reads this key is not installed.")


class PlainDocs(Format):
    """A Doc as its text or its Markdown."""

    imports: Sequence[str] = docs.IMPORTS
    exports: Sequence[str] = tuple(docs.EXPORTS)
    other_imports: Sequence[str] = (
        *_OPEN_DOCS,
        *("text/rtf", "application/msword", mime.PDF, "image/png", "image/jpeg", "image/gif"),
    )
    other_exports: Sequence[str] = (*_OPEN_DOCS, "application/epub+zip", "application/zip")

    def convert(self, data: bytes, source_type: str) -> Version:
        return self.from_text(decode_text(data), source_type)

    def from_text(self, text: str, source_type: str) -> Version:
        data = UNSTORABLE.sub("", text).encode()
        return Version(data, mime.TEXT if source_type == mime.TEXT else mime.MARKDOWN)

    def export(self, data: bytes, content_type: str, wanted: str, title: str) -> bytes:
        return docs.EXPORTS[wanted](docs.Doc(title, data.decode(), content_type == mime.MARKDOWN))

    def text(self, data: bytes, content_type: str) -> str:
        return docs.Doc("", data.decode(), content_type == mime.MARKDOWN).plain_text()

    def to_seed(self, data: bytes, content_type: str) -> Json:
        return {"markdown" if content_type == mime.MARKDOWN else "text": data.decode()}


class PlainSheets(Format):
    """A Sheet as the text of its cells, in JSON."""

    imports: Sequence[str] = sheets.IMPORTS
    exports: Sequence[str] = tuple(sheets.EXPORTS)
    other_imports: Sequence[str] = (*_OPEN_SHEETS, "application/vnd.ms-excel")
    other_exports: Sequence[str] = (*_OPEN_SHEETS, mime.PDF, "application/zip")

    def convert(self, data: bytes, source_type: str) -> Version:
        return Version(sheets.dump(sheets.read(data, source_type)), mime.JSON)

    def export(self, data: bytes, content_type: str, wanted: str, title: str) -> bytes:
        return sheets.EXPORTS[wanted](sheets.load(data))

    def text(self, data: bytes, content_type: str) -> str:
        return sheets.plain_text(sheets.load(data))

    def to_seed(self, data: bytes, content_type: str) -> Json:
        return {"tabs": sheets.load(data)}

    def text_of_office_file(self, data: bytes) -> str:
        return sheets.plain_text(sheets.read(data, mime.XLSX))


# By native type. A service replaces its entry from its manifest's `connect`.
FORMATS: dict[str, Format] = {mime.DOC: PlainDocs(), mime.SHEET: PlainSheets()}
