"""Every write to a mailbox or an address book. `send_notice` is the one that other services call."""

from mail.actions.notices import send_notice

__all__ = ["send_notice"]
