import asyncio
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from paote_allennlp.files.rows import parse_input
from paote_allennlp.server import admission
from paote_allennlp.server.app import MAX_BODY_BYTES, make_app
from tests.helpers import paote


class Echo:
    """Stands for the extractor. It waits for `gate`, and fails on one text."""

    parse = staticmethod(parse_input)

    def __init__(self):
        self.gate, self.batches = threading.Event(), []
        self.gate.set()

    def stream(self, reviews):
        self.gate.wait(30)
        self.batches.append(reviews := list(reviews))
        if any(review.text == "fault" for review in reviews):
            raise RuntimeError("fault")
        yield from reviews


def scenario(steps, token=None):
    """Runs `steps(client, extractor)` against the app, with no socket."""

    @asynccontextmanager
    async def client_of(app):
        transport = httpx.ASGITransport(app, raise_app_exceptions=False)
        async with (
            app.router.lifespan_context(app),
            httpx.AsyncClient(transport=transport, base_url="http://localhost") as client,
        ):
            yield client

    async def run():
        echo = Echo()
        async with client_of(make_app(echo, ["localhost"], token)) as client:
            return await steps(client, echo)

    return asyncio.run(run())


def post(client, *texts, **options):
    return client.post("/extract", json={"texts": texts}, **options)


def test_requests_share_a_batch_but_not_their_answers_or_faults(monkeypatch):
    monkeypatch.setattr(admission, "MAX_OPEN_REQUESTS", 4)
    sent = [("a",), ("b", "c"), ("fault",), ("d",)]

    async def steps(client, echo):
        echo.gate.clear()
        waiting = [asyncio.create_task(post(client, *texts)) for texts in sent]
        await asyncio.sleep(0.3)
        refused = await post(client, "one too many")
        echo.gate.set()
        return refused, await asyncio.gather(*waiting), echo.batches

    refused, answers, batches = scenario(steps)
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
    assert [answer.status_code for answer in answers] == [200, 200, 500, 200]
    for texts, answer in zip(sent, answers, strict=True):
        assert answer.is_error or tuple(r["text"] for r in answer.json()["reviews"]) == texts
    assert max(map(len, batches)) >= 4


@pytest.mark.parametrize(
    "body, status",
    [
        (b'{"texts": ["\\ud83d", null, ""]}', 200),
        (b'{"texts": "one"}', 422),
        (b'{"texts": [1, "\\ud83d"]}', 422),
        (b'{"texts": [], "model": "x"}', 422),
        (b"{", 422),
        (b"[" * 100_000, 400),
        (b'{"texts": [%s"a"]}' % (b'"a",' * 1000), 413),
        (b'{"texts": ["%s"]}' % (b"a" * 1_000_001), 413),
        (b" " * (MAX_BODY_BYTES + 1), 413),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bodies(body, status):
    headers = {"Content-Type": "application/json"}
    answer = scenario(lambda client, _: client.post("/extract", content=body, headers=headers))
    assert answer.status_code == status


def test_a_stalled_upload_loses_its_place(monkeypatch):
    monkeypatch.setattr(admission, "MAX_UPLOAD_SECONDS", 0.05)

    async def stalled():
        yield b"{"
        await asyncio.sleep(30)

    assert scenario(lambda c, _: c.post("/extract", content=stalled())).status_code == 408


@pytest.mark.parametrize(
    "headers, status",
    [
        ({"Authorization": "bearer secret"}, 200),
        ({"Authorization": "Bearer other"}, 401),
        ({}, 401),
        ({"Authorization": "Bearer secret", "Host": "shop.example"}, 400),
    ],
)
def test_the_token_and_the_host(headers, status):
    assert scenario(lambda c, _: post(c, "a", headers=headers), "secret").status_code == status


def test_another_address_needs_a_token():
    with pytest.raises(SystemExit, match="set PAOTE_TOKEN"):
        paote("serve", "--host", "0.0.0.0")


def test_the_real_server_its_pages_and_its_shutdown(exports, page):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, program = f"http://127.0.0.1:{port}", Path(sys.executable).with_name("paote")
    command = [program, "serve", "--model", exports("spanmlt"), "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as server:
        try:
            while server.poll() is None:
                with suppress(httpx.TransportError):
                    assert httpx.get(f"{url}/health", trust_env=False).json() == {"status": "ok"}
                    break
                time.sleep(0.1)
            text = "😀 <svg onload=alert(1)>. The zipper is flimsy."
            page.goto(url)
            page.fill("textarea", text)
            page.click("button")
            expect(page.locator("#marked")).to_have_text(text)
            expect(page.locator("mark.aspect").last).to_have_text("zipper")
            assert page.locator("svg").count() == 0
            page.goto(f"{url}/docs")
            expect(page.locator("body")).to_contain_text("/extract")

            body = b'{"texts": ["Good grip."]}'
            with socket.create_connection(("127.0.0.1", port)) as client:
                client.sendall(
                    b"POST /extract HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
                    b"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n" % len(body)
                )
                assert b"100 Continue" in client.recv(100)
                server.send_signal(signal.SIGTERM)
                time.sleep(0.3)
                client.sendall(body)
                assert b'"text": "grip"' in client.makefile("rb").read()
            assert b"zipper" not in server.communicate(timeout=30)[0]
        finally:
            server.kill()
