"""Holds every answer of the in-process server against its discovery schema, and notes who asked."""

import re

from django.dispatch import receiver

from google_api.dispatch import answered
from google_api.handlers import HANDLERS

TYPES = {
    "string": str,
    "boolean": bool,
    "integer": int,
    "number": (int, float),
    "array": list,
    "object": dict,
}
TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)"
FORMATS = {
    "int64": r"-?\d+",
    "uint64": r"\d+",
    "byte": r"[\w+/-]*=*",
    "date": r"\d{4}-\d\d-\d\d",
    "date-time": TIME,
    "google-datetime": TIME,
}

misfits = []
called_by_googles_client = set()


@receiver(answered)
def check(method, answer, headers, **_):
    if "gdcl/" in headers.get("x-goog-api-client", ""):
        called_by_googles_client.add(method.id)
    if isinstance(answer, dict) or (answer is None and "response" in method.spec):
        misfits.extend(
            differences(method.api, method.spec.get("response", {"type": "object"}), answer, method.id)
        )


def differences(api, schema, value, path):
    schema = api.resolve(schema)
    kind = schema["type"]
    if kind == "any":
        return
    if not isinstance(value, TYPES[kind]) or (isinstance(value, bool) and kind != "boolean"):
        yield f"{path}: {value!r} is not of type {kind}"
    elif kind == "array":
        for item in value:
            yield from differences(api, schema["items"], item, f"{path}[]")
    elif kind == "object":
        for name, item in value.items():
            if inner := schema.get("properties", {}).get(name) or schema.get("additionalProperties"):
                yield from differences(api, inner, item, f"{path}.{name}")
            else:
                yield f"{path}: unknown field {name!r}"
    elif "enum" in schema and value not in schema["enum"]:
        yield f"{path}: {value!r} is not one of {schema['enum']}"
    elif kind == "string" and not re.fullmatch(FORMATS.get(schema.get("format"), "(?s).*"), value):
        yield f"{path}: {value!r} is not a {schema['format']}"


class EveryMethodIsCalled:
    """Fails a run of all the tests unless Google's own client has called each emulated method."""

    def pytest_testnodedown(self, node):
        called_by_googles_client.update(getattr(node, "workeroutput", {}).get("called", ()))

    def pytest_sessionfinish(self, session):
        config, options = session.config, session.config.option
        if hasattr(config, "workeroutput"):
            config.workeroutput["called"] = sorted(called_by_googles_client)
        elif not (
            options.keyword or options.file_or_dir or options.lf or options.collectonly or session.exitstatus
        ):
            missed = sorted(HANDLERS.keys() - called_by_googles_client)
            print(
                f"\nGoogle's client called {len(HANDLERS) - len(missed)} of {len(HANDLERS)} methods.", *missed
            )
            session.exitstatus = int(bool(missed))
