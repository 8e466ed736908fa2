"""Decides which requests reach the API, and holds them to the limits on size and time.

Any web page can make its visitor's browser call a server on loopback. Checking Origin stops one
that calls us directly, and checking Host stops one that points its own name at 127.0.0.1.
"""

import asyncio
import ipaddress
import secrets
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kgplatform.serve.limits import BODY_BYTES

_ON_EVERY_REPLY = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    """
    >>> [is_loopback(host) for host in ("localhost", "::1", "0.0.0.0", "127.0.0.1.example")]
    [True, True, False, False]
    """
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    """Middleware that checks each request. With a token, any Host is safe: other sites lack it."""

    def __init__(self, app: ASGIApp, token: str | None, seconds: float) -> None:
        self._app, self._token, self._seconds = app, token, seconds
        self._working: set[asyncio.Future[None]] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_ON_EVERY_REPLY)
            await send(message)

        try:
            self._admit(Headers(scope=scope), is_api=scope["path"].startswith("/api"))
            reply = await self._in_time(scope, receive)
        except HTTPException as error:
            response = JSONResponse({"detail": error.detail}, error.status_code, error.headers)
            await response(scope, receive, send_with_policy)
        except ClientDisconnect:
            return
        else:
            for message in reply:
                await send_with_policy(message)

    def _admit(self, headers: Headers, *, is_api: bool) -> None:
        host = headers.get("host", "").lower()
        if not self._token and not is_loopback(_name_in(host)):
            raise HTTPException(403, "Without a token, this server answers only as localhost.")
        origin = headers.get("origin", f"http://{host}").lower()
        # A browser sends no Origin with a plain GET, but it does say where that comes from.
        is_foreign = is_api and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign or origin not in (f"http://{host}", f"https://{host}"):
            raise HTTPException(403, "This server does not answer other sites' pages.")
        scheme, _, given = headers.get("authorization", "").partition(" ")
        is_known = scheme.lower() == "bearer" and secrets.compare_digest(
            given.encode(), (self._token or "").encode()
        )
        if self._token and is_api and not is_known:
            advice = "Send the server's token, in the header `Authorization: Bearer TOKEN`."
            raise HTTPException(401, advice, {"WWW-Authenticate": "Bearer"})

    async def _in_time(self, scope: Scope, receive: Receive) -> list[Message]:
        """Collect the app's reply. Threads cannot be stopped, so a late one is only discarded."""
        reply: list[Message] = []

        async def collect(message: Message) -> None:
            reply.append(message)

        try:
            async with asyncio.timeout(self._seconds):
                replay = await _buffered(scope, receive)
                work = asyncio.ensure_future(self._app(scope, replay, collect))
                self._working.add(work)
                work.add_done_callback(self._working.discard)
                await asyncio.shield(work)
        except TimeoutError:
            advice = "Ask for less, or start `kg serve` with a longer --timeout."
            raise HTTPException(504, f"That took over {self._seconds:g} s. {advice}") from None
        return reply


def _name_in(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


async def _buffered(scope: Scope, receive: Receive) -> Receive:
    """Read the body and replay it. It is counted as it comes, as a chunked one has no length."""
    body = bytearray()
    async for chunk in Request(scope, receive).stream():
        body += chunk
        if len(body) > BODY_BYTES:
            raise HTTPException(413, f"The body is over the limit of {BODY_BYTES:,} bytes.")
    unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
