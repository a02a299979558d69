"""The mail tools: a folder-based view of the same mailboxes that Gmail's API serves. See docs/mcp.md."""

from mail.tools import contacts, drafts, organizing, reading, rules, sending, state, templates

__all__ = ["contacts", "drafts", "organizing", "reading", "rules", "sending", "state", "templates"]
