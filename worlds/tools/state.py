"""`export_state` and `import_state` over several packages at once, each of which has its own pair."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import ConfigDict, Field, create_model

from worlds.errors import Refusal
from worlds.tools.registry import Caller, Json, Tool

_CLOSED = ConfigDict(extra="forbid")
_NOTHING = create_model("Nothing", __config__=_CLOSED)
_STATES = create_model(
    "States", __config__=_CLOSED, state=Annotated[dict[str, Json], Field(description="A state by package.")]
)


def across_packages(offered: Sequence[Tool]) -> dict[str, Tool]:
    exports = {tool.package: tool for tool in offered if tool.name == "export_state"}
    imports = {tool.package: tool for tool in offered if tool.name == "import_state"}
    if not exports:
        return {}

    def export_all(caller: Caller, arguments: Json) -> Json:
        return {package: tool.run(caller, {}) for package, tool in exports.items()}

    def import_all(caller: Caller, arguments: Json) -> Json:
        if unknown := sorted(arguments["state"].keys() - imports.keys()):
            raise Refusal(f"There is no package {unknown[0]!r} here. Choose from: {', '.join(imports)}.")
        for package, tool in imports.items():
            if package in arguments["state"]:
                tool.run(caller, {"state": arguments["state"][package]})
        return {"ok": True}

    pair = [
        ("export_state", "Give the whole state of each package.", _NOTHING, export_all, False),
        ("import_state", "Replace the state of each package that is named.", _STATES, import_all, True),
    ]
    return {
        name: Tool(name=name, description=text, arguments=model, run=run, toolsets=frozenset(), writes=writes)
        for name, text, model, run, writes in pair
    }
