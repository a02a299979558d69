"""A file as the whole body, or several as a multipart form."""

from typing import Any

from django.conf import settings
from django.core.exceptions import TooManyFilesSent
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.http.multipartparser import MultiPartParser, MultiPartParserError
from rest_framework.request import Request

from worlds.api.base import bytes_of, stream_of
from worlds.errors import Refusal

FILE_BODY = {"application/octet-stream": {"type": "string", "format": "binary"}}
FORM_BODY = {
    "multipart/form-data": {
        "type": "object",
        "properties": {"files": {"type": "array", "items": {"type": "string", "format": "binary"}}},
    }
}


def uploaded_files(request: Request, limit: str) -> list[tuple[str, bytes]]:
    """Each file's name and bytes. A plain body has no name."""
    if not request.content_type.lower().startswith("multipart/form-data"):
        return [("", bytes_of(request, limit))]
    stream: Any = stream_of(request, limit)
    try:
        fields, files = MultiPartParser(request.META, stream, [TemporaryFileUploadHandler()]).parse()
    except MultiPartParserError as error:
        raise Refusal(f"The form cannot be read: {error}") from None
    except TooManyFilesSent:
        most = settings.DATA_UPLOAD_MAX_NUMBER_FILES
        raise Refusal(f"A form can hold {most} files. Give a folder or an archive instead.") from None
    if fields or not files:
        raise Refusal("Every part of the form must be a file, and it needs at least one.")
    return [(file.name or "", file.read()) for _, group in files.lists() for file in group]
