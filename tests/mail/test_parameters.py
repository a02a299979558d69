"""Every method, called with values from its discovery document that a careless client might send."""

import random
import re
from urllib.parse import quote

import pytest

from google_api.handlers import HANDLERS
from tests.mail.support import ADA, SAM, mime
from tests.support.world import http

ODD = [
    "",
    " ",
    "a\0b",
    "x" * 3000,
    "-1",
    "%",
    "é\nBcc: a",
    "INBOX",
    "Label_1",
    "names",
    "people/c1",
    SAM,
    ADA,
]
NUMBERS = [0, 1, -1, 1000, 2**31 - 1]
SEED, ROUNDS = 0, 25


def sample(api, schema, chance, usual, name="", depth=0):
    schema = api.resolve(schema)
    if name in usual and chance.random() < 0.8:
        return usual[name]
    if "enum" in schema:
        return chance.choice(schema["enum"])
    if schema["type"] == "array":
        return [
            sample(api, schema["items"], chance, usual, depth=depth + 1) for _ in range(chance.randint(0, 2))
        ]
    if schema["type"] == "object":
        fields = schema.get("properties") or {
            "people/c1": schema.get("additionalProperties", {"type": "string"})
        }
        chosen = chance.sample(sorted(fields), min(len(fields), 4 * (depth < 4)))
        return {
            key: sample(api, fields[key], chance, usual, key, depth + 1) if chance.random() < 0.85 else None
            for key in chosen
            if "classification" not in key.lower()
        }
    if schema["type"] == "integer" or "int" in schema.get("format", ""):
        return chance.choice(NUMBERS)
    return (
        chance.random() < 0.5
        if schema["type"] == "boolean"
        else chance.choice(ODD[:2] + ODD[3:] * 3 + ODD[2:3])
    )


@pytest.mark.parametrize("api", ["gmail", "people"])
def test_no_parameter_or_body_fails_the_server(make_world, api):
    mail = {"id": "00000000000000a1", "from": ADA}
    sam = {
        "email": SAM,
        "mail": [mail],
        "contacts": [{"id": "c1", "email": ADA}],
        "contact_groups": [{"id": "a1", "name": "A"}],
    }
    world, chance = make_world({"users": [sam, {"email": ADA}]}), random.Random(SEED)
    headers, statuses = {"Authorization": f"Bearer {world.token()}"}, []
    for method in [handler.method for handler in HANDLERS.values() if handler.method.api.name == api]:
        path = method.spec["path"]
        usual = {
            "userId": "me",
            "raw": mime(to=ADA),
            "sendAsEmail": SAM,
            "pageToken": "",
            "syncToken": "",
            "threadId": "",
        }
        usual |= dict.fromkeys(["personFields", "readMask", "updatePersonFields", "updateMask"], "names")
        usual |= {"id": "Label_1" if "labels" in path else mail["id"], "messageId": mail["id"]}
        usual |= {
            "resourceName": "contactGroups/a1"
            if "Groups" in method.id
            else "people/me"
            if "connections" in path
            else "people/c1"
        }
        for _ in range(ROUNDS if "request" in method.spec or len(method.parameters) > 2 else 1):
            values = {
                name: sample(method.api, schema, chance, usual, name)
                for name, schema in method.parameters.items()
            }
            url = re.sub(r"\{\+?(\w+)\}", lambda found, values=values: quote(values.pop(found[1])), path)
            body = (
                sample(method.api, method.spec["request"], chance, usual)
                if "request" in method.spec
                else None
            )
            answer = http.request(
                method.spec["httpMethod"], f"{world.url}/{url}", params=values, json=body, headers=headers
            )
            assert answer.status_code != 500, (method.id, url, values, body)
            statuses.append(answer.status_code)
        world.reset()
    assert statuses.count(200) > len(statuses) / 10
