"""What needs ASGI, on a port of its own: Django is faster under WSGI."""

from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route

from email_triage.server import application as openenv

application = Starlette(
    routes=[Route("/healthz", lambda request: JSONResponse({"status": "ok"})), Mount("/openenv", openenv)]
)
