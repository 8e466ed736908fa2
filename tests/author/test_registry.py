"""The search, against a loopback server that replays recorded replies. The live API is not used."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from kgplatform.author.trials import registry

HANG_UP = object()


class Replay(BaseHTTPRequestHandler):
    """A reply is a page, raw bytes, (status, headers) or HANG_UP. The last one repeats."""

    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        assert url.path == "/api/v2/studies"
        server.queries.append(dict(parse_qsl(url.query)))
        reply = server.replies.pop(0) if len(server.replies) > 1 else server.replies[0]
        if reply is HANG_UP:
            return
        status, headers = reply if isinstance(reply, tuple) else (200, {})
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        body = b"Invalid prefix in query" if status != 200 else reply
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def service(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Replay) as server:
        server.queries, server.waits = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/api/v2"
        monkeypatch.setattr(registry, "API_URL", server.url)
        monkeypatch.setattr(registry, "sleep", server.waits.append)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def search(service, kg, tmp_path):
    def run(*replies, options=("--condition", "Phelan-McDermid Syndrome"), code=0):
        service.replies = list(replies)
        where = ["--api-url", service.url, "--out", tmp_path / "out"]
        return kg("build", "clinicaltrials", *where, *options, "--json", code=code)

    return run


@pytest.fixture
def pages(shared):
    """Two recorded pages of one search, and a reply that ends one."""
    folder = shared / "clinicaltrials" / "recorded"
    names = ("phelan_limit5", "phelan_next", "nsclc_egfr_l858r")
    return [json.loads((folder / f"search_{name}_20260811.json").read_text()) for name in names]


def test_it_follows_tokens_through_an_empty_page(search, service, pages, kg, tmp_path):
    options = ["--condition", "a & b", "--intervention", "c", "--status", "completed,Recruiting"]
    empty = {"studies": [], "nextPageToken": "after-empty"}
    result = search(*pages[:2], empty, pages[2], options=options).json
    assert result["trials"] == 12
    tokens = [None, pages[0]["nextPageToken"], pages[1]["nextPageToken"], "after-empty"]
    assert [query.pop("pageToken", None) for query in service.queries] == tokens
    assert service.queries[0].pop("countTotal") == "true"
    first, *later = service.queries
    assert later == [first] * 3
    assert (first["query.cond"], first["query.intr"]) == ("a & b", "c")
    assert first["filter.overallStatus"] == "COMPLETED,RECRUITING"
    assert service.waits == [1, 1, 1]
    out = tmp_path / "out"
    kg("build", "clinicaltrials", "--from", out / "studies.json", "--out", out)  # Nothing differs.


def test_a_limit_stops_the_search_and_is_reported(search, service, pages):
    result = search(*pages, options=["--term", "x", "--limit", 7])
    assert result.json["trials"] == 7
    assert [query["pageSize"] for query in service.queries] == ["7", "2"]
    assert "matches 21 studies, and 7 were fetched" in result.stderr


def test_passing_failures_are_retried_after_the_time_asked_for(search, service, pages):
    past = {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}
    failures = [(429, {"Retry-After": "30"}), (503, past), HANG_UP, b'{"studies": [{"pro']
    assert search(*failures, pages[2]).json["trials"] == 2
    assert service.waits == [30, 2, 4, 8]


@pytest.mark.parametrize(
    ("reply", "requests", "message"),
    [
        ((400, {}), 1, "400: Invalid prefix in query"),
        ((403, {}), 1, "build from that file with --from"),
        ((500, {}), 6, "answered 500"),
        ((429, {"Retry-After": "86400"}), 1, "Try again later"),
        (b"<html>Sign in</html>", 6, "something other than a page"),
        ({"studies": [], "totalCount": 0}, 1, "No studies were found"),
        ({"studies": [], "nextPageToken": "again"}, 2, "nothing new"),
    ],
)
def test_a_failed_search_writes_nothing(search, service, tmp_path, reply, requests, message):
    assert message in search(reply, code=1).stderr
    assert len(service.queries) == requests
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "options", [[], ["--status", "finished"], ["--from", "saved.json", "--condition", "gout"]]
)
def test_wrong_usage_sends_nothing(search, service, options):
    search(options=options, code=2)
    assert service.queries == []
