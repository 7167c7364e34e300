"""Turns a request away before it costs anything."""

import asyncio
import hmac

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_OPEN_REQUESTS = 128
MAX_UPLOAD_SECONDS = 60


class Admission:
    """Checks each POST's token and its place in the queue, before its body is read."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token
        self._open = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST":
            await self._app(scope, receive, send)
        elif not self._is_authorised(Headers(scope=scope)):
            detail = {"detail": "send the header Authorization: Bearer TOKEN"}
            await JSONResponse(detail, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)
        elif self._open >= MAX_OPEN_REQUESTS:
            detail = {"detail": f"{MAX_OPEN_REQUESTS} requests are waiting; try again"}
            await JSONResponse(detail, 429, {"Retry-After": "1"})(scope, receive, send)
        else:
            self._open += 1
            try:
                await self._app(scope, _in_time(receive), send)
            finally:
                self._open -= 1

    def _is_authorised(self, headers: Headers) -> bool:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        return not self._token or (
            scheme.lower() == "bearer" and hmac.compare_digest(given.encode(), self._token.encode())
        )


def _in_time(receive: Receive) -> Receive:
    """An upload that stalls must not keep its place for ever."""
    deadline = asyncio.get_running_loop().time() + MAX_UPLOAD_SECONDS

    async def timed() -> Message:
        try:
            async with asyncio.timeout_at(deadline):
                return await receive()
        except TimeoutError:
            raise HTTPException(408, f"the body took over {MAX_UPLOAD_SECONDS} seconds") from None

    return timed
