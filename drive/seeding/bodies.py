"""Between the content keys of a seed (`text`, `rows`, `base64` and the like) and stored bytes."""

import base64
import io

from drive import documents, mime
from drive.documents import sheets
from drive.documents.formats import FORMATS, PlainDocs, Version
from drive.seeding.schema import SeedContent, SeedFile
from google_api.discovery import Json
from worlds.parsing import mime_types
from worlds.parsing.documents import UNSTORABLE
from worlds.parsing.text import with_newlines

NATIVE_KEYS = {"document": mime.DOC, "workbook": mime.SHEET}
OFFICE_TYPES = {mime.DOC: mime.DOCX, mime.SHEET: mime.XLSX}


def type_of(seed: SeedFile) -> str:
    if seed.type:
        return seed.type
    if seed.target:
        return mime.SHORTCUT
    for key, native_type in NATIVE_KEYS.items():
        if getattr(seed, key) is not None:
            return native_type
    if named := mime_types.guess_type(seed.name, ""):
        return named
    if seed.rows is not None or seed.tabs is not None:
        return mime.SHEET
    return mime.DOC if seed.base64 is None else mime_types.BINARY


def to_version(seed: SeedContent, mime_type: str, name: str) -> Version:
    for key, native_type in NATIVE_KEYS.items():
        if (value := getattr(seed, key)) is not None:
            if mime_type != native_type:
                raise ValueError(f"Only a file of type {native_type} takes `{key}`.")
            return FORMATS[native_type].from_seed(value)
    if seed.base64 is not None:
        if mime_type in OFFICE_TYPES:
            return documents.convert(io.BytesIO(seed.base64), OFFICE_TYPES[mime_type], mime_type)
        return Version(seed.base64, mime_type)
    plain = plain_version(seed, mime_type, name)
    if mime_type in FORMATS:
        return FORMATS[mime_type].from_plain_seed(plain.data, plain.content_type)
    return plain


def plain_version(seed: SeedContent, mime_type: str, name: str) -> Version:
    """Text or rows for a PDF or an Office file are written as one."""
    tabs = seed.tabs if seed.rows is None else {sheets.FIRST_TAB: seed.rows}
    source = seed.text if seed.markdown is None else seed.markdown
    source_type = mime.TEXT if seed.markdown is None else mime.MARKDOWN
    data = (source or "").encode()
    if mime_type in (mime.SHEET, mime.XLSX) or tabs is not None:
        if seed.markdown is not None or mime_type not in (mime.SHEET, *sheets.EXPORTS):
            raise ValueError(
                "A spreadsheet takes rows, tabs or CSV text, and other files take no rows or tabs."
            )
        tabs = tabs or sheets.read(data, mime.CSV)
        if mime_type == mime.SHEET:
            return Version(sheets.dump(tabs), mime.JSON)
        return Version(sheets.EXPORTS[mime_type](tabs), mime_type)
    if mime_type == mime.DOC:
        if len(data) > documents.MAX_CONVERTED_BYTES:
            raise ValueError(f"The text of a Doc can have at most {documents.MAX_CONVERTED_BYTES:,} bytes.")
        return PlainDocs().from_text(with_newlines(source or "").removeprefix("\ufeff"), source_type)
    if mime_type in (mime.PDF, mime.DOCX) and data:
        return Version(PlainDocs().export(data, source_type, mime_type, name), mime_type)
    return Version(data, mime_type)


def from_bytes(data: bytes, mime_type: str, content_type: str) -> Json:
    if mime_type in FORMATS:
        return FORMATS[mime_type].to_seed(data, content_type)
    if content_type.startswith("text/") or content_type == mime.JSON:
        text = data.decode(errors="surrogateescape")
        if not UNSTORABLE.search(text):
            return {"text": text}
    return {"base64": base64.b64encode(data).decode()}
