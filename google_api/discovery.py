"""Google's discovery documents, as pinned inside google-api-python-client."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from worlds.kinds import Fields

Json = dict[str, Any]

SCOPE_PREFIX = "https://www.googleapis.com/auth/"
EMULATED = {"gmail": "v1", "people": "v1", "calendar": "v3", "tasks": "v1", "drive": "v3"}
# Routed only so that a call gets a 501 that names it.
REFUSED = {
    "docs": "v1",
    "sheets": "v4",
    "slides": "v1",
    "chat": "v1",
    "classroom": "v1",
    "forms": "v1",
    "keep": "v1",
    "meet": "v2",
    "admin": "reports_v1",
    "workspaceevents": "v1",
}


@dataclass(frozen=True, eq=False)
class Api:
    name: str
    document: Json

    @cached_property
    def methods(self) -> "dict[str, Method]":
        return {spec["id"]: Method(self, spec["id"], spec) for spec in _method_specs(self.document)}

    def resolve(self, schema: Json) -> Json:
        found: Json = self.document["schemas"][schema["$ref"]] if "$ref" in schema else schema
        return found


@dataclass(frozen=True, eq=False)
class Method:
    api: Api
    id: str
    spec: Json

    @cached_property
    def parameters(self) -> dict[str, Json]:
        return dict(self.spec.get("parameters", {}))

    @cached_property
    def scopes(self) -> frozenset[str]:
        return frozenset(self.spec.get("scopes", ()))


def document(name: str, version: str) -> Json | None:
    spec = find_spec("googleapiclient")
    assert spec is not None
    assert spec.origin is not None
    path = Path(spec.origin).parent / "discovery_cache" / "documents" / f"{name}.{version}.json"
    if not re.fullmatch(r"\w{1,60}\.[\w.]{1,60}", path.stem, re.ASCII) or "/" in name + version:
        return None
    found: Json | None = json.loads(path.read_bytes()) if path.is_file() else None
    return found


@cache
def api(name: str) -> Api:
    found = document(name, (EMULATED | REFUSED)[name])
    assert found is not None
    return Api(name, found)


def method(method_id: str) -> Method:
    return api(method_id.partition(".")[0]).methods[method_id]


def method_ids() -> list[str]:
    return [method_id for name in EMULATED | REFUSED for method_id in api(name).methods]


def scope_names() -> list[str]:
    """In full, and in short."""
    urls = [url for name in EMULATED | REFUSED for url in api(name).document["auth"]["oauth2"]["scopes"]]
    return urls + [url.removeprefix(SCOPE_PREFIX) for url in urls]


def pointing_at(root: str, original: Json) -> Json:
    """A document whose clients call `root`, which ends in a slash, instead of Google."""
    return original | {"rootUrl": root, "mtlsRootUrl": root, "baseUrl": root + original["servicePath"]}


def fields_of(api_name: str, schema_name: str) -> Fields:
    """A resource's field names, for the `Kind` that shows it in diffs."""

    def walk(schema: Json, inside: tuple[str, ...]) -> Fields | None:
        if "$ref" in schema:
            name = schema["$ref"]
            return None if name in inside else walk(api(api_name).resolve(schema), (*inside, name))
        if "items" in schema:
            return walk(schema["items"], inside)
        if "additionalProperties" in schema or schema.get("type") == "any":
            return None
        return {name: walk(inner, inside) for name, inner in schema.get("properties", {}).items()}

    return walk({"$ref": schema_name}, ()) or {}


def _method_specs(resource: Json) -> Iterator[Json]:
    yield from resource.get("methods", {}).values()
    for inner in resource.get("resources", {}).values():
        yield from _method_specs(inner)
