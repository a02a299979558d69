"""From the body of `files.create`, `update` or `copy` to the edits that it asks for."""

from typing import cast

from drive import errors
from drive.actions.edits import Edits, Lock
from drive.api.common import parse_time, require_only
from google_api.discovery import Json
from google_api.errors import NotEmulated, invalid_value

MAX_INDEXABLE_BYTES = 128 * 1024

# Google's name, ours, and what a null sets it to.
_PLAIN = [
    ("name", "name", ""),
    ("description", "description", ""),
    ("mimeType", "mime_type", ""),
    ("originalFilename", "original_filename", ""),
    ("folderColorRgb", "color", ""),
    ("properties", "properties", {}),
    ("appProperties", "app_properties", {}),
    ("writersCanShare", "writers_can_share", True),
    ("trashed", "trashed", False),
    ("starred", "starred", False),
]
_TIMES = {"createdTime": "created_at", "modifiedTime": "modified_at", "viewedByMeTime": "viewed_at"}
_WRITABLE = {
    *(name for name, _, _ in _PLAIN),
    *(
        "modifiedTime",
        "viewedByMeTime",
        "contentHints",
        "contentRestrictions",
        "inheritedPermissionsDisabled",
    ),
    *("copyRequiresWriterPermission", "viewersCanCopyContent", "downloadRestrictions"),
}
# A `driveId` without `parents` puts the file at the top of that drive.
_ON_CREATION = {"id", "parents", "createdTime", "shortcutDetails", "driveId", "teamDriveId"}


def for_new_file(body: Json) -> tuple[Edits, str | None]:
    """The edits, and the parent if one is named."""
    require_only(body, _WRITABLE | _ON_CREATION)
    parents = list(dict.fromkeys(body.get("parents") or []))
    if len(parents) > 1:
        raise errors.second_parent()
    return _edits(body), next(iter(parents), None) or body.get("driveId") or body.get("teamDriveId")


def for_update(body: Json) -> Edits:
    if "parents" in body:
        raise errors.not_writable(
            "The parents field is not directly writable in update requests. "
            "Use the addParents and removeParents parameters instead."
        )
    require_only(body, _WRITABLE)
    return _edits(body)


def _edits(body: Json) -> Edits:
    if body.get("inheritedPermissionsDisabled"):
        raise NotEmulated("folders with limited access (inheritedPermissionsDisabled)")
    edits: Json = {
        own: empty if body[name] is None else body[name] for name, own, empty in _PLAIN if name in body
    }
    edits |= {own: parse_time(body[name], name) for name, own in _TIMES.items() if body.get(name)}
    hints = body.get("contentHints") or {}
    if hints.get("thumbnail"):
        raise NotEmulated("thumbnails (contentHints.thumbnail)")
    if "indexableText" in hints:
        edits["indexable_text"] = hints["indexableText"] or ""
        if len(edits["indexable_text"].encode()) > MAX_INDEXABLE_BYTES:
            raise invalid_value("contentHints.indexableText", "The indexable text is limited to 128 KB.")
    if role := _download_role(body):
        edits["download_role"] = role
    for restriction in body.get("contentRestrictions") or []:
        lock = Lock(
            reason=restriction.get("reason") or "", owner_only=bool(restriction.get("ownerRestricted"))
        )
        edits["lock"] = lock if restriction.get("readOnly") else None
    return cast(Edits, edits)


def _download_role(body: Json) -> str | None:
    """Three generations of fields say the same thing. The newest that was sent counts."""
    if restriction := (body.get("downloadRestrictions") or {}).get("itemDownloadRestriction"):
        if restriction.get("restrictedForWriters"):
            return "organizer"
        return "writer" if restriction.get("restrictedForReaders") else "reader"
    if "copyRequiresWriterPermission" in body:
        return "writer" if body["copyRequiresWriterPermission"] else "reader"
    if "viewersCanCopyContent" in body:
        return "writer" if body["viewersCanCopyContent"] is False else "reader"
    return None
