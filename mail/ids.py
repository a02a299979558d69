"""New ids in Google's formats."""

from datetime import UTC, datetime, timedelta

from worlds import ids
from worlds.scope import current_world

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MESSAGE_ID = "[0-7][0-9a-f]{15}"


def milliseconds(moment: datetime) -> int:
    return (moment - EPOCH) // timedelta(milliseconds=1)


def new_message_id(arrival: datetime) -> str:
    """The time in milliseconds, then 20 bits that count up."""
    world = current_world()
    count = int(ids.derived_id(world.settings["salt"], 4, ids.HEX), 16) + world.next_number()
    return f"{min(max(milliseconds(arrival), 0), 2**43 - 1) << 20 | count % 2**20:016x}"


def new_draft_id() -> str:
    return f"r{ids.new_id(1, '12345678')}{ids.new_id(18, ids.DIGITS)}"


def new_rfc822_id(domain: str = "mail.gmail.com") -> str:
    return f"<CA{ids.new_id(49, ids.BASE64URL)}@{domain}>"


def attachment_id(message_id: str, part_id: str) -> str:
    return "ANGjdJ" + ids.derived_id(f"{message_id}/{part_id}", 398, ids.BASE64URL)


def new_contact_id() -> str:
    return f"c{ids.new_id(1, '12345678')}{ids.new_id(18, ids.DIGITS)}"


def new_group_id() -> str:
    return ids.new_id(16, ids.HEX)
