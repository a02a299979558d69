import json
from contextlib import contextmanager

from websockets.sync.client import connect

from email_triage import build_inbox
from email_triage.policies import actions_of


def wire_actions(policy, task, seed=None, split="train"):
    return [a.model_dump(mode="json") for a in actions_of(policy, build_inbox(task, seed, split))]


@contextmanager
def talking(url):
    """`ask("reset", {...})` gives the answer's type and data. `ask(raw=...)` sends a frame as it is."""
    with connect(url.replace("http", "ws") + "/ws", proxy=None) as socket:

        def ask(type=None, data=None, raw=None):
            socket.send(json.dumps({"type": type, "data": data}) if raw is None else raw)
            answer = json.loads(socket.recv(30))
            return answer["type"], answer["data"]

        yield ask


def score_over_websocket(url, actions, **reset):
    with talking(url) as ask:
        ask("reset", reset)
        for action in actions:
            if (result := ask("step", action)[1])["done"]:
                break
        return result["metadata"]["final_score"]
