"""The MIME types that Drive treats specially."""

NATIVE = "application/vnd.google-apps."
FOLDER = NATIVE + "folder"
SHORTCUT = NATIVE + "shortcut"
DOC = NATIVE + "document"
SHEET = NATIVE + "spreadsheet"

BINARY = "application/octet-stream"
CSV = "text/csv"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
HTML = "text/html"
JSON = "application/json"
MARKDOWN = "text/markdown"
PDF = "application/pdf"
TEXT = "text/plain"
TSV = "text/tab-separated-values"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

# Our own table, since the standard library's differs from machine to machine.
BY_EXTENSION = {
    "csv": CSV,
    "docx": DOCX,
    "gif": "image/gif",
    "htm": HTML,
    "html": HTML,
    "ics": "text/calendar",
    "jpeg": "image/jpeg",
    "jpg": "image/jpeg",
    "json": JSON,
    "md": MARKDOWN,
    "mp3": "audio/mpeg",
    "mp4": "video/mp4",
    "pdf": PDF,
    "png": "image/png",
    "pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    "svg": "image/svg+xml",
    "tsv": TSV,
    "txt": TEXT,
    "xlsx": XLSX,
    "xml": "text/xml",
    "zip": "application/zip",
}


def extension(name: str) -> str:
    _, dot, last = name.rpartition(".")
    return last if dot and last.isalnum() else ""


def guess(name: str, default: str = BINARY) -> str:
    return BY_EXTENSION.get(extension(name).lower(), default)


def essence(mime_type: str) -> str:
    """Without parameters such as `charset`."""
    return mime_type.partition(";")[0].strip().lower()
