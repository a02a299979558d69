"""The routes. A step takes microseconds and never waits, so all run on the event loop, without locks."""

from contextlib import suppress
from typing import Any

from pydantic_core import to_json
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from email_triage.env import EmailTriageEnv
from email_triage.server import descriptions, protocol
from email_triage.server.episodes import Episodes
from email_triage.server.protocol import Refusal


def create_app(episodes: Episodes | None = None) -> Starlette:
    app = Starlette(
        routes=[
            WebSocketRoute("/ws", play),
            Route("/reset", reset, methods=["POST"]),
            Route("/step", step, methods=["POST"]),
            Route("/state", state),
            Route("/mcp", mcp, methods=["POST"]),
            Route("/openapi.json", openapi),
            Route("/", _json(descriptions.METADATA), methods=["GET"]),
            Route("/metadata", _json(descriptions.METADATA), methods=["GET"]),
            Route("/schema", _json(descriptions.SCHEMAS), methods=["GET"]),
            Route("/health", _json({"status": "healthy"}), methods=["GET"]),
        ],
        exception_handlers={Refusal: refused},
    )
    app.state.episodes = episodes or Episodes()
    return app


async def play(socket: WebSocket) -> None:
    """A socket holds one episode at a time."""
    await socket.accept()
    env: EmailTriageEnv | None = None
    with suppress(WebSocketDisconnect):
        while (frame := await socket.receive())["type"] == "websocket.receive":
            answer: tuple[str, Any]
            try:
                message = protocol.read_object(frame.get("text") or frame.get("bytes") or "")
                data = message.get("data")
                match message.get("type"):
                    case "step":
                        answer = "observation", protocol.step(_started(env), data)
                    case "reset":
                        env, result = protocol.reset({} if data is None else data)
                        answer = "observation", result
                    case "state":
                        answer = "state", _started(env).state()
                    case "mcp":
                        answer = "mcp", protocol.no_tools(data)
                    case "close":
                        await socket.close()
                        return
                    case _:
                        raise Refusal("UNKNOWN_TYPE", "`type` must be reset, step, state, mcp or close.")
            except Refusal as refusal:
                answer = "error", refusal.data
            await socket.send_text(to_json({"type": answer[0], "data": answer[1]}).decode())


async def reset(request: Request) -> Response:
    env, result = protocol.reset({**request.query_params, **await _body(request)})
    id = result.metadata["episode_id"]
    request.app.state.episodes.add(id, env)
    return _json({"episode_id": id, **dict(result)})


async def step(request: Request) -> Response:
    body, episodes = await _body(request), request.app.state.episodes
    id = body.get("episode_id") or request.query_params.get("episode_id")
    if "action" not in body:
        raise Refusal("VALIDATION_ERROR", "Put the action under the key `action`.", 422)
    result = protocol.step(episodes.get(id), body["action"])
    if result.done:
        episodes.finish(id)
    return _json(result)


async def state(request: Request) -> Response:
    return _json(request.app.state.episodes.get(request.query_params.get("episode_id")).state())


async def mcp(request: Request) -> Response:
    return _json(protocol.no_tools(await _body(request)))


async def openapi(request: Request) -> Response:
    return _json(descriptions.openapi(request.scope.get("root_path", "")))


async def refused(request: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refusal)
    return _json(refusal.data, refusal.status)


def _started(env: EmailTriageEnv | None) -> EmailTriageEnv:
    if env is None:
        raise Refusal("EXECUTION_ERROR", "No episode has started. Reset first.")
    return env


async def _body(request: Request) -> dict[str, Any]:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > protocol.MAX_MESSAGE_BYTES:
            break
    return protocol.read_object(bytes(body) or b"{}")


def _json(content: Any, status: int = 200) -> Response:
    return Response(to_json(content), status, media_type="application/json")
