"""The server's routes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from jinja2 import Template

from paote_allennlp.extraction.extractor import BaseExtractor
from paote_allennlp.files.rows import MAX_TEXT_LENGTH
from paote_allennlp.records import Review
from paote_allennlp.server import admission
from paote_allennlp.server.batcher import Batcher
from paote_allennlp.server.refusals import explain_failures
from paote_allennlp.server.schema import MAX_TEXTS, Records, Refusal, Texts

_PAGE = Path(__file__).with_name("page.html")
_CLIENT_LEFT = 499
_REFUSALS = {
    400: "The body cannot be decoded, or a server without a token is not called localhost.",
    401: "The token is missing or wrong.",
    408: f"The body took over {admission.MAX_UPLOAD_SECONDS} seconds to arrive.",
    413: f"There are over {admission.MAX_BODY_BYTES:,} bytes or {MAX_TEXTS:,} texts, "
    f"or a text has over {MAX_TEXT_LENGTH:,} characters.",
    415: "The Content-Type is not application/json.",
    422: "The body is not JSON of the right shape.",
    429: f"{admission.MAX_OPEN_REQUESTS} requests are open already.",
    500: "The model failed.",
}


def make_app(extractor: BaseExtractor, token: str | None) -> FastAPI:
    """Builds the server. Without a `token`, it answers only under the names of loopback."""
    batcher = Batcher(extractor)
    html = Template(_PAGE.read_text(encoding="utf-8")).render(needs_token=bool(token))

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        running = asyncio.create_task(batcher.run())
        yield
        running.cancel()

    app = FastAPIOffline(
        title="paote",
        version=version("paote-allennlp"),
        lifespan=lifespan,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
    )
    app.add_middleware(admission.Admission, token=token)
    explain_failures(app)

    @app.post(
        "/extract",
        response_model=Records,
        responses={code: {"model": Refusal, "description": why} for code, why in _REFUSALS.items()},
        # Only for the docs page's "Authorize" button: `Admission` checks the token.
        dependencies=[Depends(HTTPBearer(auto_error=False))] if token else [],
    )
    async def extract(body: Texts, request: Request) -> Response:
        """Gives one record for each text, in order."""
        answer = batcher.submit([_parsed(extractor, *item) for item in enumerate(body.texts)])
        # The body has been read, so the next message says that the client has left.
        leaving: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait([answer, leaving], return_when=asyncio.FIRST_COMPLETED)
        finally:
            leaving.cancel()
            answer.cancel()
        if answer.cancelled():
            return Response(status_code=_CLIENT_LEFT)
        records = ", ".join(answer.result())
        return Response(f'{{"reviews": [{records}]}}\n', media_type="application/json")

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    async def page() -> HTMLResponse:
        return HTMLResponse(html)

    return app


def _parsed(extractor: BaseExtractor, index: int, text: str | None) -> Review:
    try:
        return extractor.parse(text)
    except ValueError as error:
        raise HTTPException(413, f"body.texts.{index}: {error}") from error
