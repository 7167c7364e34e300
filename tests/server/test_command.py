import os
import re
import signal
import socket
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import pytest

from paote_allennlp import Extractor
from tests.helpers import FIXTURES, paote
from tests.server.fakes import PATIENCE, Echo

STORED = FIXTURES / "stored/format_1"
TOKEN = "a-secret-of-enough-letters"


@contextmanager
def running(*arguments, **environment):
    """Runs `paote serve`, and gives the process and its port."""
    with subprocess.Popen(
        [Path(sys.executable).with_name("paote"), "serve", "--port", "0", *arguments],
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as server:
        try:
            yield server, int(wait_for(server, r"running on http://127\.0\.0\.1:(\d+)")[1])
        finally:
            server.kill()


def wait_for(server, pattern):
    log = ""
    while not (match := re.search(pattern, log)):
        line = server.stdout.readline()
        assert line, log
        log += line
    return match


@contextmanager
def proxy_to(url):
    """Runs a proxy on loopback that passes on the client's own headers, `Host` among them."""

    class Forwarder(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            headers = {**self.headers, "X-Forwarded-Proto": "https"}
            with closing(HTTPConnection(url.removeprefix("http://"))) as server:
                server.request("POST", self.path, body, headers)
                answer = server.getresponse()
                self.send_response(answer.status)
                self.end_headers()
                self.wfile.write(answer.read())

    with ThreadingHTTPServer(("127.0.0.1", 0), Forwarder) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield proxy.server_port
        finally:
            proxy.shutdown()


def post(port, texts, **headers):
    url = f"http://127.0.0.1:{port}/extract"
    return httpx.post(
        url, json={"texts": texts}, headers=headers, trust_env=False, timeout=PATIENCE
    )


@pytest.mark.parametrize(
    "arguments, token, message",
    [
        (["--host", "0.0.0.0"], "", "set PAOTE_TOKEN to a secret of at least 16 characters"),
        ([], "short", "set PAOTE_TOKEN to a secret of at least 16 characters"),
        ([], f"“{TOKEN}”", "must be plain ASCII"),
        ([], f"{TOKEN}\n", "must be plain ASCII"),
        (["--port", "84310"], "", "--port must be from 0 to 65535, but is 84310"),
        (["--port", "-1"], "", "--port must be from 0 to 65535, but is -1"),
    ],
)
def test_a_bad_setting_is_named(arguments, token, message, monkeypatch):
    monkeypatch.setenv("PAOTE_TOKEN", token)
    with pytest.raises(SystemExit, match=message):
        paote("serve", *arguments)


@pytest.mark.parametrize(
    "model", ["exported", pytest.param("model.tar.gz", marks=pytest.mark.slow)]
)
def test_ones_own_model_is_served_whatever_web_concurrency_says(model):
    texts = ["The zipper is flimsy.", "Good grip."]
    records = [review.to_json() for review in Extractor.load(STORED / model).extract(texts)]
    assert records[0]["pairs"][0]["aspect"]["text"] == "zipper"
    with running("--model", STORED / model, WEB_CONCURRENCY="2") as (_, port):
        assert post(port, texts).json() == {"reviews": records}


@pytest.mark.slow
def test_an_open_request_outlasts_sigterm_and_is_not_logged():
    body = b'{"texts": ["Crisp screen, flimsy stand."]}'
    with running() as (server, port), socket.create_connection(("127.0.0.1", port)) as client:
        health = httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False, timeout=PATIENCE)
        assert health.json() == {"status": "ok"}
        client.sendall(
            b"POST /extract HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
            b"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n" % len(body)
        )
        assert b"100 Continue" in client.recv(100)
        server.send_signal(signal.SIGTERM)
        wait_for(server, "Waiting for connections to close")
        client.sendall(body)
        assert b'"text": "stand"' in client.makefile("rb").read()
        assert "flimsy" not in server.communicate(timeout=PATIENCE)[0]


@pytest.mark.slow
def test_a_proxy_on_loopback_may_keep_its_own_name_once_there_is_a_token(serve):
    with proxy_to(serve(Echo(), TOKEN)) as port:
        answer = post(port, ["a"], Host="reviews.example", Authorization=f"Bearer {TOKEN}")
        assert answer.json() == {"reviews": [{"text": "a"}]}
        assert post(port, ["a"], Host="reviews.example").status_code == 401
    with proxy_to(serve(Echo())) as port:
        assert "PAOTE_TOKEN" in post(port, ["a"], Host="reviews.example").json()["detail"]
        assert post(port, ["a"], Host="localhost").json() == {"reviews": [{"text": "a"}]}
