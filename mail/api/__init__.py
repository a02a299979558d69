"""Google's wire shapes. Importing this package registers the emulated methods."""

from mail.api.gmail import messages, profile

__all__ = ["messages", "profile"]
