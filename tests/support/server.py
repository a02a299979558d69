import io
import socket
import threading
from contextlib import contextmanager

import uvicorn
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


@contextmanager
def serving_asgi():
    from workspace_worlds.asgi import application

    server = uvicorn.Server(
        uvicorn.Config(application, log_config=None, ws="none", timeout_graceful_shutdown=1)
    )
    with socket.create_server(("127.0.0.1", 0), backlog=256) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while not server.started:
            thread.join(0.01)
            assert thread.is_alive(), "The ASGI application did not start."
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()
