"""The fields that only files have."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from workspace_worlds.admin.editors.base import Data, Field, Item, put
from workspace_worlds.admin.editors.fields import TRUE, LongText


@dataclass(frozen=True)
class FileText(LongText):
    """A file's text, Markdown or rows, whichever it has. Rows are edited as CSV."""

    @property
    def paths(self) -> Sequence[str]:
        return ["text", "markdown", "rows"]

    def read(self, item: Item) -> str:
        if (rows := item.get("rows")) is None:
            return item.text("markdown") or item.text("text")
        csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
        return text.getvalue()

    def write(self, data: Data, value: str) -> None:
        key = next((key for key in self.paths if data.get(key) is not None), "text")
        try:
            body = list(csv.reader(io.StringIO(value))) if key == "rows" else value
        except csv.Error as error:
            raise ValueError(f"These rows cannot be read: {error}.") from None
        put(data, key, body or None)
        if value:
            put(data, "base64", None)


@dataclass(frozen=True)
class Grantee(Field):
    """An address, a domain or `anyone`, which the seed format keeps under three keys."""

    @property
    def paths(self) -> Sequence[str]:
        return ["email", "domain", "anyone"]

    def read(self, item: Item) -> str:
        return "anyone" if item.text("anyone").lower() in TRUE else item.text("email") or item.text("domain")

    def write(self, data: Data, value: str) -> None:
        for key in self.paths:
            put(data, key, None)
        data.update(unpack_share(value) if value else {})


def unpack_share(data: Any) -> Data:
    if isinstance(data, dict):
        return dict(data)
    return {"anyone": True} if data.lower() == "anyone" else {"email" if "@" in data else "domain": data}
