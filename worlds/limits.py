from django.conf import settings

from worlds.errors import TooLarge


def too_large(limit: str) -> TooLarge:
    """`limit` names the setting."""
    return TooLarge(f"The request is over the limit of {getattr(settings, limit):,} bytes (WORLDS_{limit}).")
