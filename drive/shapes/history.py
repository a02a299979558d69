"""Revisions and comments."""

import html
import re

from drive import mime
from drive.actions.edits import stamp
from drive.models import Comment, File, Revision
from drive.shapes.common import People, filled
from google_api.discovery import Json

_MENTION = re.compile(r"(?<![\w.])[@+]([\w.+-]+@[\w-]+(?:\.[\w-]+)+)")


def revision(record: Revision, file: File, people: People) -> Json:
    shape: Json = {"kind": "drive#revision", "id": record.revision_id, "published": False}
    shape |= {"modifiedTime": stamp(record.modified_at), "lastModifyingUser": people.user(record.modified_by)}
    if file.is_document:
        return shape | {"mimeType": file.mime_type}
    return shape | {
        "mimeType": record.content_type,
        "keepForever": record.keep_forever,
        "originalFilename": record.original_filename,
        "md5Checksum": record.md5,
        "size": str(record.size),
    }


def comment(record: Comment, people: People) -> Json:
    """A comment without its replies, or a reply."""
    shape: Json = {
        "kind": "drive#reply" if record.thread else "drive#comment",
        "id": record.key,
        "createdTime": stamp(record.created_at),
        "modifiedTime": stamp(record.modified_at),
        "author": people.author(record.author),
        "deleted": record.deleted,
    }
    if not record.deleted:
        shape |= {"content": record.text, "htmlContent": html.escape(record.text).replace("\n", "<br>")}
    return (
        shape
        | filled(anchor=record.anchor, action=record.action)
        | filled(mentionedEmailAddresses=list(dict.fromkeys(_MENTION.findall(record.text))))
        | filled(quotedFileContent=record.quote and {"mimeType": mime.HTML, "value": record.quote})
        | ({} if record.resolved is None else {"resolved": record.resolved})
    )
