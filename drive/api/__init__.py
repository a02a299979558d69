"""Drive v3 on the wire. Importing this registers its methods."""

from drive.api import about, changes, comments, drives, files, permissions, proposals, revisions  # noqa: F401
