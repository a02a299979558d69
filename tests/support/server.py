import io
import threading
from contextlib import contextmanager

from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler


class QuickHandler(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *args):
        pass

    def get_environ(self):
        """Django's server cannot read a body that comes in chunks. Ours in production can."""
        environ = super().get_environ()
        if "chunked" in self.headers.get("Transfer-Encoding", ""):
            body = environ["test.unchunked"] = io.BytesIO()
            while size := int(self.rfile.readline(), 16):
                body.write(self.rfile.read(size))
                self.rfile.readline()
            self.rfile.readline()
            body.seek(0)
        return environ


class QuietServer(ThreadedWSGIServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        pass  # Only a client that went away gets here: Django answers everything else with a 500.


@contextmanager
def serving():
    from workspace_worlds.wsgi import application as django

    def application(environ, start_response):
        environ["wsgi.input"] = environ.get("test.unchunked", environ["wsgi.input"])
        return django(environ, start_response)

    with QuietServer(("127.0.0.1", 0), QuickHandler) as server:
        server.set_app(application)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
