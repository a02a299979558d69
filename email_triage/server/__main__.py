import argparse

from granian import Granian
from granian.constants import Interfaces

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m email_triage.server", description="Serve the triage game.")
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument("--port", default=8000, type=int, help="default: %(default)s")
    options = parser.parse_args()
    # One worker, since HTTP episodes live in its memory.
    Granian(
        "email_triage.server:application",
        address=options.host,
        port=options.port,
        interface=Interfaces.ASGI,
        workers_kill_timeout=3,
    ).serve()
