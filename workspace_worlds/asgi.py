"""What needs ASGI, on a port of its own: Django is faster under WSGI."""

from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

application = Starlette(routes=[Route("/healthz", lambda request: JSONResponse({"status": "ok"}))])
