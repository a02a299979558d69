"""The mail that Drive sends, and the links in it."""

from urllib.parse import quote

from drive import mime
from drive.models import File, Proposal
from mail.actions import send_notice
from worlds import directory

SENDER = "drive-shares-dm-noreply@google.com"
_NOUNS = {mime.DOC: "document", mime.SHEET: "spreadsheet", mime.FOLDER: "folder"}
_PRODUCTS = {mime.DOC: "Google Docs", mime.SHEET: "Google Sheets"}
_VERBS = {"reader": "view", "commenter": "comment on", "writer": "edit"}
_LINKS = {
    mime.DOC: "https://docs.google.com/document/d/{}/edit?usp=drivesdk",
    mime.SHEET: "https://docs.google.com/spreadsheets/d/{}/edit?usp=drivesdk",
    mime.FOLDER: "https://drive.google.com/drive/folders/{}",
}


def link_to(file: File) -> str:
    return _LINKS.get(file.mime_type, "https://drive.google.com/file/d/{}/view?usp=drivesdk").format(
        quote(file.key)
    )


def shared(file: File, sharer: str, recipient: str, role: str, message: str) -> None:
    noun = "shared drive" if file.is_top else _NOUNS.get(file.mime_type, "item")
    if role == "owner":
        subject, deed = (
            f'You are now the owner of "{file.name}"',
            f"has made you the owner of the following {noun}",
        )
    else:
        subject = f'{noun.capitalize()} shared with you: "{file.name}"'
        deed = f"has invited you to {_VERBS.get(role, 'manage')} the following {noun}"
    _send(file, sharer, [recipient], subject, deed, message)


def access_requested(file: File, proposal: Proposal, approvers: list[str]) -> None:
    whom = "" if proposal.recipient == proposal.requester else f" for {proposal.recipient}"
    deed = f"is requesting access{whom} to {_VERBS[proposal.role]} the following item"
    _send(file, proposal.requester, approvers, f'Share request for "{file.name}"', deed, proposal.message)


def access_denied(file: File, proposal: Proposal, approver: str) -> None:
    # The requester cannot read the file, so its name stays out of the mail.
    unnamed = File(key=file.key, mime_type=file.mime_type)
    deed = "has declined your request for access to the following item"
    _send(unnamed, approver, [proposal.requester], "Your request for access was declined", deed, "")


def _send(file: File, author: str, to: list[str], subject: str, deed: str, message: str) -> None:
    account = directory.find_account(author)
    name = " ".join((account.name if account and account.name else author).split())
    paragraphs = [f"{name} ({author}) {deed}:", f"{file.name}\n{link_to(file)}".strip(), message]
    send_notice(
        sender=f"{name} (via {_PRODUCTS.get(file.mime_type, 'Google Drive')}) <{SENDER}>",
        to=to,
        subject=subject,
        text="\n\n".join(filter(None, paragraphs)) + "\n",
        reply_to=author,
    )
