"""The real packages, against a scripted model on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from benchmarks.service import free_ports
from tests.support.model import scripted_model

pytestmark = pytest.mark.slow

SELECTION = "fill-the-rota:easy:test:0,fill-the-rota:easy:test:8,broken"
SCORES = {"fill-the-rota:easy:test:0@2": 1, "fill-the-rota:easy:test:8@2": 0, "broken": None}

MANY = """
import asyncio, sys
import verifiers
from worlds_client import AsyncClient, score_of

async def main():
    async def episode(client, everyone):
        async with await client.world(task="share-with-the-auditor", toolsets=["workspace"]) as world:
            await everyone.wait()
            found = await world.call("drive_search", {"name": "Stock count Q1"})
            share = {"file_id": found.text.split('"')[5], "who": "helen@ashby-audit.example", "role": "reader"}
            await world.call("drive_share", share)
            return score_of(await world.grade())

    async with AsyncClient() as client:
        everyone = asyncio.Barrier(500)
        print(sum(await asyncio.gather(*(episode(client, everyone) for _ in range(500)))), "django" in sys.modules)

asyncio.run(main())
"""
INSPECT_LOG = """
import json
from inspect_ai.log import list_eval_logs, read_eval_log
samples = read_eval_log(list_eval_logs("logs")[0]).samples
print(json.dumps({one.id: None if one.error else one.scores["grade"].value for one in samples}))
"""
OPENENV = """
import json, sys
from openenv.core.generic_client import GenericEnvClient
call, scores = json.loads(sys.argv[2]), {}
for index in range(3):
    with GenericEnvClient(base_url=sys.argv[1]).sync() as env:
        seen = env.reset(split="test", index=index).observation
        assert {"sheets_write", "finish"} <= {tool["name"] for tool in seen["tools"]}
        env.step({"tool_name": call["name"], "arguments": call["arguments"]})
        try:
            scores[seen["task"]] = env.step({"tool_name": "finish", "arguments": {"answer": "Done."}}).reward
        except RuntimeError as error:
            assert "could not be graded" in str(error)
            scores[seen["task"]] = None
        env.reset(split="train")  # Left unfinished.
print(json.dumps(scores))
"""
HARBOR_LOADER = """
import sys
from harbor.models.task.task import Task
task = Task(sys.argv[1])
print(Task.is_valid_dir(sys.argv[1]), task.config.environment.mcp_servers[0].url, task.instruction)
"""


def unversioned(scores):
    return {"broken" if name.startswith("broken") else name: score for name, score in scores.items()}


def require_recorded(bundled, experiment, model):
    summary = bundled.request("GET", "experiments", experiment)
    assert (summary["score"]["mean"], summary["mean_seconds"] > 0) == (0.5, True)
    assert (summary["input_tokens"], summary["output_tokens"]) == (
        100 * len(model.requests),
        10 * len(model.requests),
    )


@contextmanager
def listening(command, variables, folder):
    port = free_ports(1)
    with subprocess.Popen([*command, f"--port={port}"], env=variables, cwd=folder) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def test_the_thin_client_plays_500_episodes_at_once_beside_verifiers(harness, run):
    assert run(harness("verifiers"), "python", "-c", MANY).split() == ["500.0", "False"]


def test_inspect(harness, run, model, broken, bundled):
    variables = harness("inspect") | {"SCRIPTED_API_KEY": "made-up", "SCRIPTED_BASE_URL": model.url}
    options = ["-T", f"selection={SELECTION}", "-T", "experiment=inspect", "--no-fail-on-error"]

    run(variables, "inspect", "eval", "worlds_client/worlds", "--model=openai-api/scripted/m", *options)

    assert unversioned(json.loads(run(variables, "python", "-c", INSPECT_LOG))) == SCORES
    require_recorded(bundled, "inspect", model)


def test_verifiers(harness, run, model, broken, bundled, tmp_path):
    local = ["--env.agent.harness.id", "null", "--env.agent.runtime.type", "subprocess", "--no-push"]
    endpoint = ["--model", "m", "--client.base-url", model.url, "--client.api-key-var", "OPENAI_API_KEY"]
    taskset = [
        "worlds-taskset",
        "--env.taskset.selection",
        SELECTION,
        "--env.taskset.experiment",
        "verifiers",
    ]

    run(harness("verifiers"), "vf-eval", *taskset, *local, *endpoint)

    episodes = map(json.loads, next(tmp_path.rglob("traces.jsonl")).read_text().splitlines())
    traces = [trace for episode in episodes for trace in episode["traces"]]
    scores = {
        one["task"]["key"]: None if one["errors"] else one["rewards"]["grade"]["score"] for one in traces
    }
    assert unversioned(scores) == SCORES
    require_recorded(bundled, "verifiers", model)


@pytest.mark.parametrize("name", ["inspect", "verifiers"])
def test_an_outage_is_no_score_and_a_full_context_is_scored(harness, run, bundled, name):
    def answer(request):
        if not any(one["role"] == "tool" for one in request["messages"]):
            call = {"id": "c", "type": "function", "function": {"name": "mail_search", "arguments": "{}"}}
            return {"content": None, "tool_calls": [call]}
        is_rota = "Phone cover rota" in str(request["messages"][:2])
        full = {"message": "The maximum context length is 8192 tokens.", "code": "context_length_exceeded"}
        return (400, full) if is_rota else (401, "Wrong key.")

    selection, experiment = "fill-the-rota:easy:test:0,q3-planning", f"{name}-trouble"
    with scripted_model(answer) as model:
        commands = {
            "inspect": "inspect eval worlds_client/worlds --model=openai-api/scripted/m --no-fail-on-error "
            f"-T selection={selection} -T experiment={experiment}",
            "verifiers": f"vf-eval worlds-taskset --env.taskset.selection {selection} --no-push --model m "
            f"--env.taskset.experiment {experiment} --env.agent.harness.id null "
            f"--env.agent.runtime.type subprocess --client.base-url {model.url} --client.api-key-var OPENAI_API_KEY",
        }
        variables = harness(name) | {"SCRIPTED_API_KEY": "made-up", "SCRIPTED_BASE_URL": model.url}
        run(variables, *commands[name].split())

    grades = bundled.pages("experiments", experiment, "runs")
    assert {one["task"]: one["score"] for one in grades} == {"fill-the-rota:easy:test:0@2": 0}


def test_openenv(harness, run, right_call, broken, tmp_path):
    variables = harness("openenv")
    server = ["python", "-m", "worlds_client.openenv", "train=q3-planning", f"test={SELECTION}"]

    with listening(server, variables, tmp_path) as url:
        scores = json.loads(run(variables, "python", "-c", OPENENV, url, json.dumps(right_call)))
        splits = httpx.get(f"{url}/worlds/splits", trust_env=False).json()
        task = httpx.post(f"{url}/worlds/task", json={"split": "test", "index": 0}, trust_env=False).json()

    assert unversioned(scores) == SCORES
    assert [one["name"] for one in splits] == ["train", "test"]
    assert "Phone cover rota" in task["task"]["prompt"]


@pytest.mark.parametrize(
    ("task", "solves", "reward"),
    [
        ("fill-the-rota:easy:test:0", True, "1.0\n"),
        ("fill-the-rota:easy:test:0", False, "0.0\n"),
        ("q3-planning", True, "1.0\n"),
        ("add-up-freight", True, "1.0\n"),
        ("broken", False, None),
    ],
)
def test_harbor(harness, run, broken, tmp_path, task, solves, reward):
    variables = harness("harbor")
    folder = tmp_path / run(variables, "python", "-m", "worlds_client.harbor", task, "tasks").strip()
    loaded = run(variables, "python", "-c", HARBOR_LOADER, folder)
    relay = ["python", "-m", "worlds_client.harbor.relay"]

    with listening(relay, variables, folder / "environment/relay") as url:
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"
        trial = {"PATH": path, "WORLD_RELAY": url, "LOGS": str(tmp_path / "logs")}
        workspace = folder / "environment/workspace"
        listed = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
        tools = httpx.post(f"{url}/mcp", json=listed, headers={"Accept": "application/json"}, trust_env=False)
        if solves:
            run(trial, folder / "solution/solve.sh", cwd=workspace)
        run(trial, folder / "tests/test.sh", cwd=workspace, status=reward is None)

    assert loaded.startswith("True http://world:8000/mcp ")
    assert "sheets_write" in tools.text
    written = tmp_path / "logs/verifier/reward.txt"
    assert (written.read_text() if written.exists() else None) == reward
