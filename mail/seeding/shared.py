from typing import Any

from google_api.discovery import Json


def filled(**values: Any) -> Json:
    """For an export: the keys that have something to say."""
    return {name: value for name, value in values.items() if value}
