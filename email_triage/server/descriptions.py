"""What the server says about itself."""

from typing import Any

from pydantic.json_schema import models_json_schema

from email_triage.models import Action, Observation, State
from email_triage.server.protocol import Reset, Result, Step
from email_triage.tasks import TASKS

PROTOCOL_VERSION = "1.0.0"
MODELS = "#/components/schemas/"

METADATA = {
    "name": "email_triage",
    "description": "Classify, prioritize, route, flag and answer an inbox within a time budget.",
    "tasks": {task.id: task.name for task in TASKS.values()},
}
SCHEMAS = {
    "action": Action.model_json_schema(),
    "observation": Observation.model_json_schema(),
    "state": State.model_json_schema(),
}


def openapi(root: str) -> dict[str, Any]:
    models = (Reset, Step, Result, State)
    _, schemas = models_json_schema([(m, "validation") for m in models], ref_template=MODELS + "{model}")
    episode = {"name": "episode_id", "in": "query", "required": True, "schema": {"type": "string"}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Email triage", "version": PROTOCOL_VERSION},
        "servers": [{"url": root or "/"}],
        "paths": {
            "/reset": {"post": {"requestBody": _body("Reset"), **_gives("The first observation", "Result")}},
            "/step": {"post": {"requestBody": _body("Step"), **_gives("What the action led to", "Result")}},
            "/state": {"get": {"parameters": [episode], **_gives("The episode so far", "State")}},
            "/schema": {"get": _gives("JSON Schemas of an action, an observation and a state")},
            "/metadata": {"get": _gives("The name, the description and the tasks")},
            "/health": {"get": _gives("The server is up")},
        },
        "components": {"schemas": schemas["$defs"]},
    }


def _body(model: str | None) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": {"$ref": MODELS + model} if model else {}}}}


def _gives(description: str, model: str | None = None) -> dict[str, Any]:
    return {"responses": {"200": {"description": description, **_body(model)}}}
