"""Puts the API and the explorer's page together, and runs them."""

import mimetypes
import re
import socket
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from kgplatform.core import errors
from kgplatform.serve.guard import Guard, is_loopback
from kgplatform.serve.routes import router
from kgplatform.serve.service import Service
from kgplatform.view.markup import render
from kgplatform.view.page import STATIC

_SHORTEST_TOKEN = 16
_PROBLEMS_SHOWN = 5
_SECONDS_TO_STOP = 3
_BEARER_SCHEME = {"type": "http", "scheme": "bearer"}
_STATUSES = (
    (errors.DomainError, 404),
    (errors.BudgetError, 402),
    (errors.ModelError, 502),
    (errors.ServerError, 503),
    (errors.KgError, 400),
)


class Server:
    """Binds its port at once, so that a mistake shows before any slow work. 0 is a free port."""

    def __init__(
        self, kb: Service, host: str, port: int, token: str | None, seconds: float
    ) -> None:
        _check_token(token, host)
        self._socket = _listening(host, port)
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.url = f"http://{f'[{name}]' if ':' in name else name}:{self._socket.getsockname()[1]}/"
        config = uvicorn.Config(
            _app(kb, token, seconds),
            log_level="warning",
            lifespan="off",
            ws="none",
            server_header=False,
            timeout_graceful_shutdown=_SECONDS_TO_STOP,
        )
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        """Serve until a signal, or until another thread calls `stop`."""
        with self._socket:
            self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True


def _check_token(token: str | None, host: str) -> None:
    making = "export KG_SERVE_TOKEN=$(python -c 'import secrets; print(secrets.token_hex())')"
    if token is None and not is_loopback(host):
        raise errors.UsageError(
            f"Other machines could reach '{host}', so it needs a token. To make one:\n  {making}"
        )
    if token is not None and not re.fullmatch(rf"[!-~]{{{_SHORTEST_TOKEN},}}", token):
        raise errors.UsageError(
            f"A token is {_SHORTEST_TOKEN} or more ASCII characters, with no spaces. "
            f"To make one:\n  {making}"
        )


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        raise errors.KgError(
            f"Cannot listen on {host}, port {port}: {reason}. Choose another --port or --host."
        ) from error
    # Connections inherit this. Without it, each reply waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _app(kb: Service, token: str | None, seconds: float) -> FastAPI:
    app = FastAPI(
        title="kgplatform",
        version=version("kgplatform"),
        summary="Exact, provable answers from knowledge graphs. Nothing here writes.",
        docs_url=None,  # FastAPI's own pages load their scripts from the internet.
        redoc_url=None,
    )
    app.state.kb = kb
    app.include_router(router)
    app.add_middleware(Guard, token=token, seconds=seconds)
    app.exception_handler(errors.KgError)(_failed)
    app.exception_handler(RequestValidationError)(_invalid)
    html = render("explorer.html")
    app.add_route("/", lambda _: HTMLResponse(html), include_in_schema=False)
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which will not run.
    app.mount("/static", StaticFiles(directory=STATIC))
    if token:
        app.openapi()["security"] = [{"token": []}]
        app.openapi()["components"]["securitySchemes"] = {"token": _BEARER_SCHEME}
    return app


async def _failed(_: Request, error: errors.KgError) -> JSONResponse:
    return _failure(str(error), next(code for kind, code in _STATUSES if isinstance(error, kind)))


async def _invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    """Report an invalid request in one line like any failure, without echoing its input."""
    if request.method == "POST" and "json" not in request.headers.get("content-type", ""):
        return _failure("Send JSON, with the header `Content-Type: application/json`.", 415)
    problems = (
        f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}."
        for problem in error.errors()[:_PROBLEMS_SHOWN]
    )
    return _failure(" ".join(problems), 422)


def _failure(message: str, status: int) -> JSONResponse:
    return JSONResponse({"detail": message.encode(errors="replace").decode()}, status)
