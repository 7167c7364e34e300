"""The routes."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from pydantic import BaseModel, Field
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from paote_allennlp.extraction.extractor import BaseExtractor
from paote_allennlp.files import json_text
from paote_allennlp.records import Pair, Span
from paote_allennlp.server.admission import Admission
from paote_allennlp.server.batcher import Batcher

MAX_BODY_BYTES = 4_000_000
MAX_TEXTS = 1_000


class Texts(BaseModel, extra="forbid"):
    texts: list[str | None] = Field(examples=[["Crisp screen, flimsy stand."]])


class Record(BaseModel):
    text: str
    aspects: list[Span]
    opinions: list[Span]
    pairs: list[Pair]
    skipped: str | None = Field(None, description="Why the model passed over this review")


class Records(BaseModel):
    reviews: list[Record]


class Refusal(BaseModel):
    detail: str


def make_app(extractor: BaseExtractor, hosts: Sequence[str], token: str | None) -> FastAPI:
    """`hosts` are the names that the Host header may have."""
    batcher = Batcher(extractor)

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
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
    app.add_middleware(Admission, token=token)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts)

    @app.exception_handler(RequestValidationError)
    def invalid(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return _json({"detail": f"{'.'.join(map(str, first['loc']))}: {first['msg']}"}, 422)

    @app.post(
        "/extract",
        response_model=Records,
        responses={
            413: {"description": f"Over {MAX_BODY_BYTES:,} bytes, or {MAX_TEXTS:,} texts"},
            **{status: {"model": Refusal} for status in (400, 401, 408, 422, 429)},
        },
        # Only for the docs page's "Authorize" button: `Admission` checks the token.
        dependencies=[Depends(HTTPBearer(auto_error=False))] if token else [],
    )
    async def extract(body: Texts) -> Response:
        """One record for each text, in order. Offsets count code points, and ends are exclusive."""
        if len(body.texts) > MAX_TEXTS:
            raise HTTPException(413, f"the limit is {MAX_TEXTS:,} texts in a request")
        try:
            reviews = [extractor.parse(text) for text in body.texts]
        except ValueError as error:
            raise HTTPException(413, str(error)) from error
        return _json({"reviews": [review.to_json() for review in await batcher.extract(reviews)]})

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(Path(__file__).with_name("page.html"))

    return app


def _json(content: object, status: int = 200) -> Response:
    return Response(json_text.dumps(content), status, media_type="application/json")
