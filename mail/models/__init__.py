from mail.models.contacts import Contact, ContactChange, ContactGroup
from mail.models.messages import HistoryEntry, Label, Letter, Mailbox, Message
from mail.models.settings import Filter, Setting, SettingsAddress, Template, VacationReply

__all__ = [
    "Contact",
    "ContactChange",
    "ContactGroup",
    "Filter",
    "HistoryEntry",
    "Label",
    "Letter",
    "Mailbox",
    "Message",
    "Setting",
    "SettingsAddress",
    "Template",
    "VacationReply",
]
