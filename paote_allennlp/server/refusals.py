"""Words every failure as `{"detail": "..."}`, with its cause."""

from collections.abc import Mapping

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from paote_allennlp.files import json_text
from paote_allennlp.server.schema import MAX_TEXTS

_SHAPE = 'the body should look like {"texts": ["Crisp screen."]}'


def refusal(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json_text.dumps({"detail": detail}), status, headers, "application/json")


def explain_failures(app: FastAPI) -> None:
    app.exception_handler(HTTPException)(_refused)
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(Exception)(_crashed)


async def _refused(request: Request, error: HTTPException) -> Response:
    detail = error.detail
    if error.status_code in (404, 405):
        route = f"{request.method} {request.url.path:.80}"
        detail = f"there is no route {route}; send reviews to POST /extract, or see GET /docs"
    elif error.status_code == 400 and "content-encoding" in request.headers:
        detail = "send the body uncompressed, without a Content-Encoding header"
    elif error.status_code == 400:
        detail = f"the body is not JSON in UTF-8: {error.__cause__}"
    return refusal(error.status_code, detail, error.headers)


async def _invalid(_: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    if isinstance(error.body, bytes):  # FastAPI parses only a body that is declared to be JSON.
        return refusal(415, "send the header Content-Type: application/json")
    if first["type"] == "too_long":
        return refusal(413, f"the limit is {MAX_TEXTS:,} texts in a request")
    if first["type"] == "json_invalid":
        return refusal(422, f"the body is not valid JSON: {error.__cause__}; {_SHAPE}")
    return refusal(422, f"{'.'.join(map(str, first['loc'])):.80}: {first['msg']}; {_SHAPE}")


async def _crashed(_: Request, error: Exception) -> Response:
    return refusal(500, f"the server failed with {type(error).__name__}; its log has the cause")
