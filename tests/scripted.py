"""A loopback server that speaks both providers' protocols from a script.

The real SDKs talk to it. It tests plumbing, and says nothing of how well any model does.
"""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-scripted-secret"
USAGE = (100, 10)
_OPENAI_STOPS = {"max_tokens": "length", "refusal": "content_filter", "tool_use": "tool_calls"}


@dataclass
class Say:
    text: str = ""
    stop: str = "end_turn"
    calls: list = field(default_factory=list)
    delay: float = 0


@dataclass
class Raw:
    """A reply exactly as a provider's documentation gives it."""

    status: int
    body: dict


def refusal(status, message, **more):
    return Raw(status, {"error": {"message": message, **more}})


def call(tool, arguments=None, /, **keywords):
    return Say(stop="tool_use", calls=[(tool, keywords if arguments is None else arguments)])


def query(*columns, where=(), any_of=(), tool="answer", **more):
    """An agent's query. Each condition is given as "subject, verb, object"."""
    conditions = {
        name: [dict(zip(("subject", "verb", "object"), c.split(", "), strict=True)) for c in given]
        for name, given in {"where": where, "any_of": any_of}.items()
    }
    return call(tool, columns=columns, **conditions, **more)


def submit(handle, answer="list"):
    return call("submit", handle=handle, answer=answer)


class ScriptedModel(ThreadingHTTPServer):
    """An entry of the script is text, a dict, a `Say`, a `Raw` or a status. The last repeats."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests, self.script = [], [""]
        self.loaded = None  # What Ollama lists at /api/ps.
        self.active = self.most_active = 0
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def says(self, *script):
        self.requests, self.script = [], list(script)

    def heard(self, index=-1):
        return json.dumps(self.requests[index], ensure_ascii=False)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        is_ollama = self.server.loaded and self.path == "/api/ps"
        self._send(*((200, {"models": self.server.loaded}) if is_ollama else (404, {})))

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append(request)
            entry = server.script.pop(0) if len(server.script) > 1 else server.script[0]
            server.active += 1
            server.most_active = max(server.most_active, server.active)
        if isinstance(entry, Raw):
            status, body = entry.status, entry.body
        elif isinstance(entry, int):
            status, body = entry, {"error": {"type": "error", "message": f"no luck with {KEY}"}}
        else:
            say = (
                entry
                if isinstance(entry, Say)
                else Say(entry if isinstance(entry, str) else json.dumps(entry))
            )
            time.sleep(say.delay)
            status, body = 200, (_anthropic if "messages" in self.path else _openai)(say)
        with server.lock:
            server.active -= 1
        self._send(status, body)

    def _send(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


def _anthropic(say):
    calls = [
        {"type": "tool_use", "id": f"c{i}", "name": n, "input": a}
        for i, (n, a) in enumerate(say.calls)
    ]
    return {
        "id": "m",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [{"type": "text", "text": say.text}, *calls],
        "stop_reason": say.stop,
        "usage": {"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": USAGE[1]},
    }


def _openai(say):
    calls = [
        {
            "id": f"c{i}",
            "type": "function",
            "function": {"name": n, "arguments": a if isinstance(a, str) else json.dumps(a)},
        }
        for i, (n, a) in enumerate(say.calls)
    ]
    message = {"role": "assistant", "content": say.text, "tool_calls": calls or None}
    return {
        "id": "m",
        "object": "chat.completion",
        "created": 0,
        "model": "scripted",
        "choices": [
            {"index": 0, "message": message, "finish_reason": _OPENAI_STOPS.get(say.stop, "stop")}
        ],
        "usage": {
            "prompt_tokens": USAGE[0],
            "completion_tokens": USAGE[1],
            "total_tokens": sum(USAGE),
        },
    }
