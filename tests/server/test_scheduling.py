import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import httpx
import pytest

from paote_allennlp import Extractor
from paote_allennlp.extraction import exported
from paote_allennlp.records import Review
from paote_allennlp.server.batcher import Batcher
from tests.helpers import FIXTURES
from tests.server.fakes import PATIENCE, Echo

OWN_MODEL = FIXTURES / "stored/format_1/exported"
LARGE = {"one text": ["held " * 100_000], "many texts": ["held " * 100] * 1000}


def texts_back(url, texts):
    answer = httpx.post(f"{url}/extract", json={"texts": texts}, trust_env=False, timeout=PATIENCE)
    return [record["text"] for record in answer.json()["reviews"]]


def behind_a_held_request(steps):
    """Runs `steps(submit)` while the short lane is busy, and gives its outcomes and batches."""

    async def run():
        batcher = Batcher(echo := Echo())
        running = asyncio.create_task(batcher.run())
        batcher.submit([Review("held")])
        await asyncio.to_thread(echo.next_event)
        answers = steps(lambda *texts: batcher.submit([*map(Review, texts)]))
        echo.gate.set()
        outcomes = await asyncio.gather(*answers, return_exceptions=True)
        running.cancel()
        return outcomes, echo.batches[1:]

    return asyncio.run(run())


def test_requests_share_a_batch_but_not_their_answers():
    outcomes, batches = behind_a_held_request(lambda submit: [submit("a"), submit("b", "c")])
    assert outcomes == [['{"text": "a"}'], ['{"text": "b"}', '{"text": "c"}']]
    assert batches == [["a", "b", "c"]]


def test_a_fault_fails_only_its_own_request():
    outcomes, _ = behind_a_held_request(lambda submit: [*map(submit, ["a", "fault", "b"])])
    assert outcomes[::2] == [['{"text": "a"}'], ['{"text": "b"}']]
    assert repr(outcomes[1]) == "RuntimeError('fault')"


def test_a_request_that_is_abandoned_in_the_queue_never_runs():
    def steps(submit):
        submit("abandoned").cancel()
        return [submit("wanted")]

    assert behind_a_held_request(steps) == ([['{"text": "wanted"}']], [["wanted"]])


@pytest.mark.parametrize("large", LARGE.values(), ids=LARGE)
def test_shorter_requests_are_answered_while_a_large_one_runs(serve, large):
    url = serve(echo := Echo())
    with ThreadPoolExecutor() as clients:
        waiting = clients.submit(texts_back, url, large)
        assert echo.next_event() == "holding"
        for texts in (["Good grip"], ["Good grip. " * 30] * 100):
            assert texts_back(url, texts) == texts
        assert not waiting.done()
        echo.gate.set()
        assert waiting.result() == large


def test_a_request_stops_when_its_client_leaves(serve, caplog):
    url = serve(echo := Echo())
    with closing(HTTPConnection(url.removeprefix("http://"))) as client:
        body = json.dumps({"texts": LARGE["one text"]})
        client.request("POST", "/extract", body, {"Content-Type": "application/json"})
        assert echo.next_event() == "holding"
    assert echo.next_event() == "stopped"
    assert texts_back(url, ["next " * 100_000]) == ["next " * 100_000]
    assert [record for record in caplog.records if record.levelname == "ERROR"] == []


def test_the_extractor_stops_within_one_long_text(monkeypatch):
    backend, stop, batches = exported.load(OWN_MODEL), threading.Event(), []
    find = backend.find

    def find_once(windows):
        batches.append(len(windows))
        stop.set()
        return find(windows)

    monkeypatch.setattr(backend, "find", find_once)
    text = " ".join(f"The zipper {number} is flimsy." for number in range(500))
    with pytest.raises(InterruptedError):
        list(Extractor(backend).stream([Review(text)], stop))
    assert len(batches) == 1


def test_lanes_that_share_an_extractor_get_what_each_would_get_alone():
    jobs = [[f"The zipper{n}x{m} is flimsy. Good grip." for m in range(40)] for n in range(6)]
    with ThreadPoolExecutor(3) as lanes:
        together = [*lanes.map(Extractor.load(OWN_MODEL).extract, jobs)]
    assert together == [*map(Extractor.load(OWN_MODEL).extract, jobs)]
