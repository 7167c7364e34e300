import asyncio
import gzip
from dataclasses import replace

import httpx
import jsonschema
import pytest

from paote_allennlp.server import admission
from paote_allennlp.server.app import make_app
from tests.helpers import labelled
from tests.server.fakes import Echo

JSON = {"Content-Type": "application/json"}
TOO_LARGE = "the limit is 4,000,000 bytes in a request"


def scenario(steps, token=None, answers=()):
    """Runs `steps(client, extractor)` against the app, with no socket."""

    async def run():
        app = make_app(echo := Echo(*answers), token)
        transport = httpx.ASGITransport(app, raise_app_exceptions=False)
        async with (
            app.router.lifespan_context(app),
            httpx.AsyncClient(transport=transport, base_url="http://localhost") as client,
        ):
            return await steps(client, echo)

    return asyncio.run(run())


def post(client, *texts, **options):
    return client.post("/extract", json={"texts": texts}, **options)


def refused(answer):
    """Gives the status and the words of an error, which must have the documented shape."""
    assert answer.headers["Content-Type"] == "application/json"
    assert answer.json().keys() == {"detail"}
    return answer.status_code, answer.json()["detail"]


def test_texts_come_back_in_order():
    body = b'{"texts": ["\\ud83d", null, "", "b"]}'
    answer = scenario(lambda client, _: client.post("/extract", content=body, headers=JSON))
    assert answer.json() == {"reviews": [{"text": text} for text in ("\ud83d", "", "", "b")]}
    assert scenario(lambda client, _: post(client)).json() == {"reviews": []}


@pytest.mark.parametrize(
    "body, headers, status, words",
    [
        (b'{"texts": "one"}', JSON, 422, "body.texts: Input should be a valid list; the body"),
        (b'{"texts": ["\\ud83d", 1]}', JSON, 422, "body.texts.1: Input should be a valid string"),
        (b'{"texts": [], "model": "x"}', JSON, 422, "body.model: Extra inputs"),
        (b"", JSON, 422, 'should look like {"texts": '),
        (b'{"texts": ["a" "b"]}', JSON, 422, "not valid JSON: Expecting ',' delimiter: line 1"),
        (b"[" * 100_000, JSON, 400, "not JSON in UTF-8: maximum recursion depth"),
        ('{"texts": ["é"]}'.encode("cp1252"), JSON, 400, "not JSON in UTF-8: 'utf-8' codec"),
        (gzip.compress(b"{}", mtime=0), JSON | {"Content-Encoding": "gzip"}, 400, "uncompressed"),
        (b'{"texts": []}', {}, 415, "send the header Content-Type: application/json"),
        (b'{"texts": []}', {"Content-Type": "text/plain"}, 415, "Content-Type: application/json"),
        (b'{"texts": [%s"a"]}' % (b'"a",' * 1000), JSON, 413, "the limit is 1,000 texts"),
        (
            b'{"texts": ["a", "%s"]}' % (b"a" * 1_000_001),
            JSON,
            413,
            "body.texts.1: the text has 1,000,001 characters; the limit is 1,000,000",
        ),
        (b" " * 4_000_001, JSON, 413, TOO_LARGE),
        (b"{}", {"Host": "shop.example"}, 400, "the Host header is 'shop.example'"),
        (b"{}", {"Host": "localhost.example:80"}, 400, "start it with PAOTE_TOKEN set"),
        (b'{"texts": ["fault"]}', JSON, 500, "failed with RuntimeError; its log has the cause"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_failure_names_its_cause(body, headers, status, words):
    answer = scenario(lambda client, _: client.post("/extract", content=body, headers=headers))
    assert refused(answer)[0] == status
    assert words in refused(answer)[1]


@pytest.mark.parametrize("path, status", [("/extract", 405), ("/predict", 404)])
def test_a_wrong_route_names_the_right_one(path, status):
    assert refused(scenario(lambda client, _: client.get(path))) == (
        status,
        f"there is no route GET {path}; send reviews to POST /extract, or see GET /docs",
    )


def test_an_upload_of_unstated_length_is_limited_too():
    async def endless():
        while True:
            yield b" " * 1_000_000

    assert refused(scenario(lambda c, _: c.post("/extract", content=endless()))) == (413, TOO_LARGE)


def test_the_upload_has_a_deadline_and_the_answer_has_none(monkeypatch):
    monkeypatch.setattr(admission, "MAX_UPLOAD_SECONDS", 0)

    async def stalled():
        yield b"{"
        await asyncio.Event().wait()

    async def steps(client, echo):
        slow = asyncio.create_task(post(client, "held"))
        await asyncio.to_thread(echo.next_event)
        late = await client.post("/extract", content=stalled())
        echo.gate.set()
        return late, await slow

    late, slow = scenario(steps)
    assert refused(late) == (408, "the limit is 0 seconds to send the body")
    assert slow.json() == {"reviews": [{"text": "held"}]}


def test_a_full_server_asks_for_a_retry(monkeypatch):
    monkeypatch.setattr(admission, "MAX_OPEN_REQUESTS", 1)

    async def steps(client, echo):
        first = asyncio.create_task(post(client, "held"))
        await asyncio.to_thread(echo.next_event)
        second = await post(client, "one too many")
        echo.gate.set()
        return await first, second, await post(client, "again")

    first, second, third = scenario(steps)
    assert refused(second) == (429, "the limit is 1 open requests; try again in a moment")
    assert (first.status_code, second.headers["Retry-After"], third.status_code) == (200, "1", 200)


@pytest.mark.parametrize("host", ["LOCALHOST", "127.0.0.1:8000", "[::1]", "[::1]:8000"])
def test_the_names_of_loopback_need_no_token(host):
    assert scenario(lambda c, _: post(c, "a", headers={"Host": host})).status_code == 200


def test_a_missing_token_is_told_from_a_wrong_one():
    def sent(**headers):
        return scenario(lambda client, _: post(client, "a", headers=headers), "secret")

    assert sent(Authorization="bearer secret").status_code == 200
    assert refused(sent()) == (401, "send the header Authorization: Bearer TOKEN")
    assert refused(sent(Authorization="Bearer other")) == (
        401,
        "the token in the Authorization header is not the server's PAOTE_TOKEN",
    )


def test_the_docs_describe_the_record_as_it_is_written():
    review = labelled("Crisp screen. Add a stand.", ("screen", "Crisp"), (None, "Add a stand"))
    plain, wish = (replace(p, polarity="neutral", category="A", score=0.5) for p in review.pairs)
    review = replace(review, pairs=(plain, replace(wish, request=True)))

    async def steps(client, _):
        return (await client.get("/openapi.json")).json(), (await post(client, review.text)).json()

    docs, answer = scenario(steps, answers=[review])
    schema = {"$ref": "#/components/schemas/Records", "components": docs["components"]}
    jsonschema.validate(answer, schema)
    pair = docs["components"]["schemas"]["Pair"]
    assert pair["properties"].keys() == answer["reviews"][0]["pairs"][1].keys()
    assert pair["required"] == ["aspect", "opinion", "score"]
    assert "request" not in answer["reviews"][0]["pairs"][0]
    answer["reviews"][0]["pairs"][0]["request"] = False
    with pytest.raises(jsonschema.ValidationError) as error:
        jsonschema.validate(answer, schema)
    assert error.value.json_path == "$.reviews[0].pairs[0].request"
