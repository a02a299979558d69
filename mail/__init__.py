"""Mailboxes and contacts: Gmail v1 and People v1."""
