"""Turns a request away before it costs anything."""

import asyncio
import hmac
import re

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from paote_allennlp.server.refusals import refusal

LOOPBACK = ("127.0.0.1", "localhost", "::1")
MAX_BODY_BYTES = 4_000_000
MAX_OPEN_REQUESTS = 128
MAX_UPLOAD_SECONDS = 60


class Admission:
    """Checks a request's headers and its place in the queue, before its body is read."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token
        self._open = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            if scope["type"] == "http":
                self._check(Request(scope))
        except HTTPException as error:
            response = refusal(error.status_code, error.detail, error.headers)
            return await response(scope, receive, send)
        if scope.get("method") != "POST":
            return await self._app(scope, receive, send)
        self._open += 1
        try:
            await self._app(scope, _within_limits(receive), send)
        finally:
            self._open -= 1

    def _check(self, request: Request) -> None:
        if not self._token:
            _check_host(request.headers)
        if request.method != "POST":
            return
        if self._token:
            _check_token(request.headers, self._token)
        _check_size(int(request.headers.get("content-length", 0)))
        if self._open >= MAX_OPEN_REQUESTS:
            detail = f"the limit is {MAX_OPEN_REQUESTS} open requests; try again in a moment"
            raise HTTPException(429, detail, {"Retry-After": "1"})


def _check_host(headers: Headers) -> None:
    """Keeps out a web page that has pointed its own domain name at this machine."""
    host = headers.get("host", "").lower()
    if re.sub(r":\d+$", "", host).strip("[]") not in LOOPBACK:
        raise HTTPException(
            400,
            f"the Host header is {host!r:.80}, and a server without a token answers only to "
            "localhost; to serve under another name, start it with PAOTE_TOKEN set",
        )


def _check_token(headers: Headers, token: str) -> None:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    challenge = {"WWW-Authenticate": "Bearer"}
    if scheme.lower() != "bearer" or not given:
        raise HTTPException(401, "send the header Authorization: Bearer TOKEN", challenge)
    if not hmac.compare_digest(given.encode(), token.encode()):
        detail = "the token in the Authorization header is not the server's PAOTE_TOKEN"
        raise HTTPException(401, detail, challenge)


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise HTTPException(413, f"the limit is {MAX_BODY_BYTES:,} bytes in a request")


def _within_limits(receive: Receive) -> Receive:
    """Ends an upload that stalls or grows too large, so that it does not keep its place."""
    deadline: float | None = asyncio.get_running_loop().time() + MAX_UPLOAD_SECONDS
    size = 0

    async def limited() -> Message:
        nonlocal deadline, size
        try:
            async with asyncio.timeout_at(deadline):
                message = await receive()
        except TimeoutError:
            detail = f"the limit is {MAX_UPLOAD_SECONDS} seconds to send the body"
            raise HTTPException(408, detail) from None
        _check_size(size := size + len(message.get("body", b"")))
        if not message.get("more_body"):
            deadline = None  # From here on, a call only waits for the client to leave.
        return message

    return limited
