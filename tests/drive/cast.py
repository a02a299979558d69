"""The people and files that the Drive tests share, and short ways to the commonest calls."""

import io

from googleapiclient.http import MediaIoBaseUpload

from drive import grantees

SAM, ADA, BOB, EVE = "sam@example.com", "ada@example.com", "bob@example.com", "eve@other.example"
TEAM = "team@example.com"
DENIED = (403, "insufficientFilePermissions", "The user does not have sufficient permissions for this file.")
ALL_DRIVES = {"supportsAllDrives": True, "includeItemsFromAllDrives": True}

SEED = """
now: 2026-04-07T12:00:00Z
groups: [{email: team@example.com, name: Team, members: [bob@example.com]}]
users:
  - email: sam@example.com
    name: Sam Reyes
    files:
      - {id: file001, name: Agenda, type: doc, text: "1. Budget\\n2. Hiring", modified: -1d}
      - {id: projects, name: Projects, type: folder, shared: {email: ada@example.com, role: writer}}
      - {id: budget, name: Budget, parent: Projects, rows: [[Item, Cost], [Desk, 120]], modified: -2d}
      - {id: notes, name: notes.txt, parent: projects, text: Hello_world again, modified: -3d}
  - {email: ada@example.com, name: Ada Novak}
  - {email: bob@example.com, name: Bob Lindqvist}
  - {email: eve@other.example, name: Eve Marsh}
"""


def media(data, mime_type="text/plain", **options):
    return MediaIoBaseUpload(io.BytesIO(data), mime_type, **options)


def create(drive, name, data=None, content_type="text/plain", **body):
    upload = None if data is None else media(data, content_type)
    request = drive.files().create(body={"name": name, **body}, media_body=upload, supportsAllDrives=True)
    return request.execute()["id"]


def get(drive, file_id, fields="*"):
    return drive.files().get(fileId=file_id, fields=fields, supportsAllDrives=True).execute()


def names(drive, **parameters):
    return [file["name"] for file in drive.files().list(**parameters).execute()["files"]]


def updating(drive, file_id, body=None, **parameters):
    return drive.files().update(fileId=file_id, body=body, supportsAllDrives=True, **parameters)


def sharing(drive, file_id, whom, role="reader", body=None, **parameters):
    """The request, not yet executed. `whom` is an address, a domain or `anyone`."""
    grantee = {"type": "user", "emailAddress": whom} if "@" in whom else {"type": "domain", "domain": whom}
    body = {**({"type": "anyone"} if whom == "anyone" else grantee), "role": role, **(body or {})}
    return drive.permissions().create(fileId=file_id, body=body, supportsAllDrives=True, **parameters)


def unsharing(drive, file_id, grantee):
    permission_id = grantees.permission_id(grantee)
    return drive.permissions().delete(fileId=file_id, permissionId=permission_id, supportsAllDrives=True)


def roles(drive, file_id):
    listing = drive.permissions().list(fileId=file_id, fields="*", supportsAllDrives=True).execute()
    return {found.get("emailAddress", found["type"]): found["role"] for found in listing["permissions"]}


def inbox(world, user):
    """The mails that have reached the user since the seed, as checks see them."""
    return [c["after"] for c in world.diff()["added"] if (c["kind"], c["user"]) == ("mail.message", user)]


def not_found(file_id):
    return 404, "notFound", f"File not found: {file_id}."
