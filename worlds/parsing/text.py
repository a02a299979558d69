"""Text files as people save them. The CLI uses this too, so it loads no Django."""

import chardet
import webencodings

from worlds.errors import Problem

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


class Unreadable(ValueError):
    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line

    def problem(self, file: str, first_line: int = 1) -> Problem:
        line = f"line {self.line + first_line - 1}" if self.line else ""
        return Problem(", ".join(filter(None, [file, line])), str(self))


def decode_text(data: bytes) -> str:
    """Text in one of `ENCODINGS`, with its line ends made `\\n`."""
    encoding = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    try:
        text = data.decode(str(encoding))
    except (LookupError, UnicodeDecodeError):
        raise Unreadable("The file is not text. Save it as UTF-8.") from None
    return with_newlines(text)


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def codec_for(charset: str) -> str:
    """Python's name for a charset that a file declares, which often stands for a larger one."""
    found = webencodings.lookup(charset) if charset.isascii() else None
    # The web's table drops the ISO 2022 charsets, and does not let a BOM choose the byte order.
    if found is None or found.name in ("replacement", "utf-16le"):
        return charset
    return "gb18030" if found.name == "gbk" else str(found.codec_info.name)
