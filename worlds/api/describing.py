"""How views tell OpenAPI what they take and give."""

from collections.abc import Callable
from typing import Any, TypeVar

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel

from worlds.api.shapes import ErrorBody

F = TypeVar("F", bound=Callable[..., Any])


class Schema(AutoSchema):
    def _is_list_view(self, serializer: Any = None) -> bool:
        return False  # A list is a page, which is an object.


def operation(
    name: str,
    answers: dict[Any, Any],
    *,
    body: Any = None,
    query: type[BaseModel] | None = None,
    headers: tuple[str, ...] = (),
) -> Callable[[F], F]:
    schema = query.model_json_schema() if query else {}
    parameters = [
        OpenApiParameter(key, field, required=key in schema.get("required", ()))
        for key, field in schema.get("properties", {}).items()
    ] + [OpenApiParameter(header, str, "header") for header in headers]
    return extend_schema(
        operation_id=name, request=body, parameters=parameters, responses=answers | {"default": ErrorBody}
    )
