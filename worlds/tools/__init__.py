"""Tools that agents call over MCP. Apps register them here; nothing here knows the protocol."""

from worlds.tools.registry import (
    Answer,
    Caller,
    SoftError,
    Tool,
    arguments_of,
    as_object,
    register_in_package,
    register_tool,
    require_toolsets,
)

__all__ = [
    "Answer",
    "Caller",
    "SoftError",
    "Tool",
    "arguments_of",
    "as_object",
    "register_in_package",
    "register_tool",
    "require_toolsets",
]
