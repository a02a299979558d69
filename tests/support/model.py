"""A local OpenAI-compatible endpoint that answers from a script."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Model:
    url: str = ""
    # Each is a status, the text of an answer, or a whole message. The last one repeats.
    replies: list = field(default_factory=list)
    requests: list = field(default_factory=list)
    keys: list = field(default_factory=list)

    def answer(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        if isinstance(reply, int):
            return reply, {"error": {"message": "No."}}
        message = {"role": "assistant"} | (reply if isinstance(reply, dict) else {"content": reply})
        return 200, {"choices": [{"index": 0, "message": message}]}


@contextmanager
def scripted_model(*replies):
    model = Model(replies=list(replies))

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            model.keys.append(self.headers["Authorization"])
            status, body = model.answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(status if self.path == "/v1/chat/completions" else 404)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        model.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield model
        server.shutdown()
