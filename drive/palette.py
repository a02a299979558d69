"""The colours that a folder can have."""

import re

from google_api.errors import invalid_value

DEFAULT = "#8f8f8f"
COLORS = [
    *("#ac725e", "#d06b64", "#f83a22", "#fa573c", "#ff7537", "#ffad46", "#fad165", "#fbe983"),
    *("#b3dc6c", "#7bd148", "#16a765", "#42d692", "#92e1c0", "#9fe1e7", "#9fc6e7", "#4986e7"),
    *("#9a9cff", "#b99aff", "#a47ae2", "#cd74e6", "#f691b2", "#cca6ac", "#cabdbf", DEFAULT),
]


def checked(color: str) -> str:
    if not re.fullmatch("#[0-9a-fA-F]{6}", color):
        raise invalid_value(message=f"{color!r} is not a color. Write it as #4986e7.")
    return color.lower()


def closest(color: str) -> str:
    wanted = bytes.fromhex(checked(color)[1:])
    return min(
        COLORS,
        key=lambda other: sum((a - b) ** 2 for a, b in zip(wanted, bytes.fromhex(other[1:]), strict=True)),
    )
