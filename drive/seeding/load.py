"""Writes a seed's files in bulk, under the same rules as the actions."""

import logging
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo

from drive import grantees, mime, palette, texts
from drive.access import root_id
from drive.actions import comments, content, drives, edits, files, proposals, sharing, tree
from drive.models import APP_SPACE, Comment, File, FileText, Permission, Proposal, Revision, SearchPart
from drive.seeding import bodies, schema
from drive.seeding.schema import SeedAccessRequest, SeedComment, SeedDrive, SeedFile, SeedRemark, SeedShare
from worlds import content as storage
from worlds.models import Account, Group, Record
from worlds.scope import current_world
from worlds.seeding import SeedPath, local_time

logger = logging.getLogger(__name__)


def my_drive(account: Account, seeds: list[SeedFile], place: SeedPath) -> None:
    if seeds:
        Loader(account.key, account.zone).load(seeds, place)


def shared_drives(seeds: list[SeedDrive], place: SeedPath) -> None:
    for index, seed in enumerate(seeds):
        organizer = next((member.email for member in seed.members if member.role == "organizer"), None)
        if organizer is None:
            place[index]["members"].problem("A shared drive needs a member with the role organizer.")
            continue
        with place[index].attempt():
            Loader(seed.creator or organizer, current_world().zone).load_drive(seed, place[index])


@dataclass
class Loader:
    """Loads one tree: a user's My Drive, or a shared drive."""

    user: str
    zone: tzinfo
    drive: File | None = None
    permissions: dict[str, list[Permission]] = field(default_factory=lambda: defaultdict(list))
    records: list[Record] = field(default_factory=list)
    parts: list[SearchPart] = field(default_factory=list)
    inherited: dict[str, File] = field(default_factory=dict)  # Folders of the seed that this one extends.
    blobs: list[tuple[Revision, bytes]] = field(default_factory=list)
    groups: set[str] = field(default_factory=lambda: {one.key for one in Group.objects.only("key")})
    accounts: set[str] = field(default_factory=lambda: {one.key for one in Account.objects.only("key")})

    def load_drive(self, seed: SeedDrive, place: SeedPath) -> None:
        drive = self.drive = drives.new_drive(self.user, seed.name, seed.id)
        drive.created_at = drive.modified_at = self.time(seed.created)
        drive.color = seed.color and palette.checked(seed.color)
        limit = seed.restrictions.downloads
        restrictions = {
            google: getattr(seed.restrictions, own) for own, google in schema.RESTRICTIONS.items()
        }
        restrictions["downloadRestriction"] = {
            "restrictedForReaders": limit != "everyone",
            "restrictedForWriters": limit == "organizers",
        }
        drives.settings_of(drive).update(
            restrictions=drives.DEFAULT_RESTRICTIONS | restrictions, hidden_by=sorted(set(seed.hidden_by))
        )
        self.share(drive, seed.members, place["members"])
        tree.inherit(drive, None, self.permissions[drive.key], drive)
        drive.save()
        place.name(seed.ref, "drive.drive", drive.key, drive.creator)
        self.load(seed.files, place["files"])

    def load(self, seeds: list[SeedFile], place: SeedPath) -> None:
        problems = len(place.problems)
        made = [self.new_file(seed, place[index]) for index, seed in enumerate(seeds)]
        names = Names(seeds, made)
        taken = {one.key for one in File.objects.filter(key__in=[file.key for file in made]).only("key")}
        for index, (seed, file) in enumerate(zip(seeds, made, strict=True)):
            if file.key in taken:
                place[index]["id"].problem(f"The id {file.key!r} is used twice.")
            taken.add(file.key)
            with place[index]["parent"].attempt():
                file.parent = self.parent_of(file, seed.parent, names, place)
            with place[index]["target"].attempt():
                self.aim(file, seed, names, place)
            with place[index].attempt():
                self.fill(file, seed, place[index])
        if len(place.problems) == problems:
            self.settle(made, place)
        if len(place.problems) == problems:
            with place.attempt():
                self.save(made)

    def new_file(self, seed: SeedFile, place: SeedPath) -> File:
        mime_type, owner = bodies.type_of(seed), "" if self.drive else seed.owner or self.user
        if self.drive and seed.owner:
            place["owner"].problem("A file in a shared drive has no owner.")
        if seed.creator not in (None, self.user, *self.accounts):
            place["creator"].problem(f"{seed.creator} is not a user of this world.")
        file = File(
            key=seed.id or files.new_file_id(mime_type),
            mime_type=mime_type,
            owner=owner,
            creator=seed.creator or (owner if owner in self.accounts else self.user),
            drive=self.drive.key if self.drive else "",
            made_by_app=seed.made_by_app,
        )
        place.name(seed.ref, "drive.file", file.key, file.creator)
        return file

    def parent_of(self, file: File, name: str | None, names: "Names", place: SeedPath) -> str:
        if name in (None, "root"):
            return self.drive.key if self.drive else root_id(self.user if name else file.owner)
        if name == APP_SPACE and not self.drive:
            file.space = APP_SPACE
            return root_id(self.user, APP_SPACE)
        parent = names.find(name or "") or self.inherited_folder(name or "", place)
        if parent is None or not parent.is_folder:
            raise ValueError(f"No folder in this list has the id, ref or name {name!r}.")
        return parent.key

    def inherited_folder(self, name: str, place: SeedPath) -> File | None:
        """By ref, by id, or by its name in this user's Drive."""
        if not current_world().extending:
            return None
        key = place.refs[name].object_id if name in place.refs else name
        folder = self.inherited.get(key) or File.objects.find(key)
        if folder is None:
            named = list(File.objects.filter(name=name, owner=self.user, mime_type=mime.FOLDER))
            folder = named[0] if len(named) == 1 else None
        if folder:
            self.inherited[folder.key] = folder
        return folder

    def aim(self, file: File, seed: SeedFile, names: "Names", place: SeedPath) -> None:
        if bool(seed.target) != (file.mime_type == mime.SHORTCUT):
            raise ValueError("A shortcut needs a target, and no other file can have one.")
        if seed.target and seed.target_type:
            file.target, file.target_type = seed.target, seed.target_type
        elif seed.target:
            ref = place.refs.get(seed.target)
            target = names.find(seed.target) or File.objects.find(ref.object_id if ref else seed.target)
            if target is None:
                raise ValueError(
                    f"{seed.target!r} is no file so far. For a later one, give its id and target_type."
                )
            file.target, file.target_type = target.key, target.mime_type

    def fill(self, file: File, seed: SeedFile, place: SeedPath) -> None:
        author = file.owner or self.user
        file.name, file.description = edits.checked_name(seed.name), seed.description
        first_modified = seed.revisions[0].modified if seed.revisions else None
        file.created_at = self.time(seed.created or first_modified or seed.modified)
        file.color = seed.color and palette.closest(seed.color)
        file.properties = edits.merged_properties({}, {**seed.properties})
        file.app_properties = edits.merged_properties({}, {**seed.app_properties})
        file.writers_can_share, file.download_role = seed.writers_can_share, schema.DOWNLOADS[seed.downloads]
        file.starred_by = (
            sorted(set(seed.starred)) if isinstance(seed.starred, list) else [self.user] * seed.starred
        )
        if seed.trashed or seed.trashed_on:
            file.trashed_at, file.trashed_by = self.time(seed.trashed_on), seed.trashed_by or author
        if lock := seed.locked:
            file.lock = {"reason": lock.reason, "owner_only": lock.owner_only, "by": lock.by or author}
            file.lock["at"] = edits.stamp(self.time(lock.date))
        self.write_versions(file, seed, author)
        file.viewed_times = {user: edits.stamp(self.time(time)) for user, time in seed.viewed.items()}
        file.modified_times = {user: edits.stamp(self.time(time)) for user, time in seed.edited.items()}
        file.modified_times[file.modified_by] = edits.stamp(file.modified_at)
        self.share(file, seed.shared, place["shared"])
        for index, comment in enumerate(seed.comments):
            self.comment(file, comment, place["comments"][index])
        for index, request in enumerate(seed.access_requests):
            self.request(file, request, place["access_requests"][index])

    def write_versions(self, file: File, seed: SeedFile, author: str) -> None:
        has_content, final_type, text = file.is_binary or file.is_document, file.mime_type, ""
        parts: list[SearchPart] = []
        if not has_content and (
            seed.revisions or any(getattr(seed, name) is not None for name in schema.BODIES)
        ):
            raise ValueError("Folders and shortcuts cannot have content.")
        for version in (*seed.revisions, seed):
            file.modified_at = self.time(version.modified) if version.modified else file.created_at
            file.modified_by = version.modified_by or author
            if not has_content:
                break
            if version.type not in (None, final_type) and mime.NATIVE in final_type + (version.type or ""):
                raise ValueError("Only the revisions of a binary file can have a type of their own.")
            body = bodies.to_version(version, version.type or final_type, file.name)
            for warning in body.warnings:
                logger.warning("The seed's file %r was not converted whole. %s", file.name, warning)
            file.original_filename = version.original_filename or ""
            revision = content.describe_version(file, body, version.revision_id)
            revision.keep_forever = version.keep_forever and file.is_binary
            self.blobs.append((revision, body.data))
            if version is seed:
                text, parts = content.whole_text(body, final_type), texts.part_rows(file, body.parts or {})
        self.parts += parts
        if text or parts or seed.indexable_text:
            row = FileText(key=file.key, text=text, hint=seed.indexable_text)
            row.index()
            self.records.append(row)

    def share(self, file: File, shares: list[SeedShare], place: SeedPath) -> None:
        for index, seed in enumerate(shares):
            with place[index].attempt():
                if seed.email:
                    known = (
                        "group"
                        if seed.email in self.groups
                        else "user"
                        if seed.email in self.accounts
                        else None
                    )
                    grantee = sharing.Grantee(known or seed.type, seed.email)
                else:
                    kind = "domain" if seed.domain else "anyone"
                    grantee = sharing.find_grantee(kind, seed.domain or "", discoverable=seed.discoverable)
                if any(other.grantee == grantee.name for other in self.permissions[file.key]):
                    raise ValueError(f"{grantee.name.removesuffix(grantees.LINK)} is named twice.")
                if grantee.name == file.owner:
                    raise ValueError(f"{file.owner} owns this file already.")
                expires_at = self.time(seed.expires) if seed.expires else None
                sharer = seed.by or file.owner or self.user
                permission = sharing.new_permission(
                    file, grantee, seed.role, sharer, expires_at, seed.pending_owner
                )
                permission.shared_at = self.time(seed.date) if seed.date else file.created_at
                self.permissions[file.key].append(permission)
                self.records.append(permission)
                place[index].name(seed.ref, "drive.permission", permission.key, file.creator)

    def comment(self, file: File, seed: SeedComment, place: SeedPath) -> None:
        comment = self.remark(file, seed, file.modified_at, "drive.comment", place)
        comment.quote, comment.anchor = seed.quote, seed.anchor
        for index, reply_seed in enumerate(seed.replies):
            reply = self.remark(file, reply_seed, comment.created_at, "drive.reply", place["replies"][index])
            reply.thread, reply.action = comment.key, reply_seed.action or ""
            comment.modified_at = max(comment.modified_at, reply.modified_at)
            comment.resolved = reply.action == "resolve" if reply.action else comment.resolved
        comment.resolved = comment.resolved if seed.resolved is None else seed.resolved

    def remark(
        self, file: File, seed: SeedRemark, default_time: datetime, kind: str, place: SeedPath
    ) -> Comment:
        created_at = self.time(seed.date) if seed.date else default_time
        comment = Comment(
            key=seed.id or comments.new_comment_id(),
            file=file.key,
            author=seed.author or file.owner or self.user,
            text="" if seed.deleted else seed.text,
            deleted=seed.deleted,
            created_at=created_at,
            modified_at=self.time(seed.modified) if seed.modified else created_at,
        )
        self.records.append(comment)
        place.name(seed.ref, kind, comment.key, comment.author)
        return comment

    def request(self, file: File, seed: SeedAccessRequest, place: SeedPath) -> None:
        proposal = Proposal(
            key=seed.id or proposals.new_proposal_id(),
            file=file.key,
            requester=seed.by,
            recipient=seed.recipient or seed.by,
            role=seed.role,
            message=seed.message,
            created_at=self.time(seed.date),
        )
        self.records.append(proposal)
        place.name(seed.ref, "drive.access_request", proposal.key, file.creator)

    def settle(self, made: list[File], place: SeedPath) -> None:
        """Pass place, trash and access down from the top. What is never reached is in a cycle."""
        places, children = {file.key: place[index] for index, file in enumerate(made)}, defaultdict(list)
        for file in made:
            children[file.parent if file.parent in places else ""].append(file)
        queue = [(file, self.inherited.get(file.parent, self.drive)) for file in children[""]]
        for file, parent in queue:
            file.space = parent.space if parent else file.space
            with places.pop(file.key).attempt():
                if parent and parent.drive and not self.drive:
                    raise ValueError("A user's file cannot be put in a shared drive.")
                tree.inherit(file, parent, self.permissions[file.key], self.drive)
            queue += [(child, file) for child in children[file.key]]
        for unreached in places.values():
            unreached["parent"].problem("These folders are inside each other.")

    def save(self, made: list[File]) -> None:
        stored = storage.store_many([data for _, data in self.blobs])
        by_key = {file.key: file for file in made}
        for (revision, _), kept in zip(self.blobs, stored, strict=True):
            revision.content = by_key[revision.file].content = kept
        records: list[Record] = [*made, *(revision for revision, _ in self.blobs), *self.records]
        for model in dict.fromkeys(type(record) for record in records):
            model.objects.bulk_create(record for record in records if type(record) is model)
        SearchPart.put(self.parts)

    def time(self, text: str | None) -> datetime:
        moment = local_time(text, self.zone).astimezone(UTC) if text else current_world().now
        return moment.replace(microsecond=moment.microsecond // 1000 * 1000)


class Names:
    """The files of one list by id, by ref or, where no two share it, by name."""

    def __init__(self, seeds: list[SeedFile], made: list[File]) -> None:
        self.exact = {seed.ref: file for seed, file in zip(seeds, made, strict=True)} | {
            f.key: f for f in made
        }
        self.named = defaultdict(list)
        for seed, file in zip(seeds, made, strict=True):
            self.named[seed.name].append(file)

    def find(self, name: str) -> File | None:
        if name not in self.exact and len(self.named[name]) > 1:
            raise ValueError(f"Several files are named {name!r}. Give the one you mean a ref, and use that.")
        return self.exact.get(name) or next(iter(self.named[name]), None)
