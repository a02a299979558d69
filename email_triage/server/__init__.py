"""The game over OpenEnv's protocol, as an ASGI application that may be mounted under any path."""

from email_triage.server.app import create_app

application = create_app()

__all__ = ["application", "create_app"]
