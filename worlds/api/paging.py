"""Lists come in pages: `{results, next}`, where `next` is the `cursor` for the page after."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Model, Q, QuerySet
from pydantic import BaseModel, Field
from rest_framework.response import Response

from worlds.api.shapes import Input
from worlds.errors import Refusal

M = TypeVar("M", bound=Model)
T = TypeVar("T")


class PageQuery(Input):
    limit: int = Field(100, ge=1, le=1000)
    cursor: str = ""


class Page(BaseModel, Generic[T]):
    results: list[T]
    next: str | None

    @classmethod
    def model_parametrized_name(cls, params: tuple[Any, ...]) -> str:
        return f"{params[0].__name__}Page"


def page_of(query: PageQuery, rows: QuerySet[M], first: str, shape: Callable[[M], Any]) -> Response:
    """In order of the field `first`, and of the primary key within it."""
    if query.cursor:
        value, _, key = query.cursor.partition("~")
        try:
            rows = rows.filter(Q(**{f"{first}__gt": value}) | Q(**{first: value, "pk__gt": key}))
        except (ValueError, OverflowError, ValidationError):
            raise Refusal("This cursor is not one that we gave out.") from None
    found = list(rows.order_by(first, "pk")[: query.limit + 1])
    shown = found[: query.limit]
    cursor = f"{getattr(shown[-1], first)}~{shown[-1].pk}" if len(found) > len(shown) else None
    # A plus sign would turn into a space for whoever pastes the cursor into a URL.
    cursor = cursor and cursor.replace("+00:00", "Z").replace(" ", "T")
    return Response({"results": [shape(row) for row in shown], "next": cursor})
