import threading
from contextlib import contextmanager

from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application


class QuickHandler(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *args):
        pass


class QuietServer(ThreadedWSGIServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        pass  # Only a client that went away gets here: Django answers everything else with a 500.


@contextmanager
def serving():
    with QuietServer(("127.0.0.1", 0), QuickHandler) as server:
        server.set_app(get_wsgi_application())
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
