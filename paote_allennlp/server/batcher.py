"""Runs requests on the model: those of a like size together, and short ones beside long ones."""

import asyncio
from bisect import bisect_right
from dataclasses import dataclass
from itertools import islice
from threading import Event

from paote_allennlp.extraction.extractor import BaseExtractor
from paote_allennlp.files import json_text
from paote_allennlp.records import Review

_LANE_LIMITS = (2_000, 50_000)
"""The sizes, in characters, at which a request moves to the next lane."""

_BATCH_CHARACTERS = _LANE_LIMITS[-1]  # So a request in the last lane shares its batch with none.


@dataclass(frozen=True)
class _Request:
    reviews: list[Review]
    size: int
    answer: asyncio.Future[list[str]]


class Batcher:
    """Keeps a queue and a thread, called a lane, for each size of request.

    Whatever queues up while a lane runs one batch is its next, so no request waits for a timer.
    """

    def __init__(self, extractor: BaseExtractor) -> None:
        self._extractor = extractor
        self._lanes = [asyncio.Queue[_Request]() for _ in range(len(_LANE_LIMITS) + 1)]

    def submit(self, reviews: list[Review]) -> asyncio.Future[list[str]]:
        """Promises each review's record, as JSON text. Cancelling the promise stops the work."""
        size = sum(len(review.text) + 1 for review in reviews)
        request = _Request(reviews, size, asyncio.get_running_loop().create_future())
        self._lanes[bisect_right(_LANE_LIMITS, size)].put_nowait(request)
        return request.answer

    async def run(self) -> None:
        await asyncio.gather(*map(self._run_lane, self._lanes))

    async def _run_lane(self, lane: asyncio.Queue[_Request]) -> None:
        while True:
            batch = [await lane.get()]
            while sum(request.size for request in batch) < _BATCH_CHARACTERS and not lane.empty():
                batch.append(lane.get_nowait())
            await self._answer(batch)

    async def _answer(self, batch: list[_Request]) -> None:
        if not (batch := [request for request in batch if not request.answer.done()]):
            return
        stop = Event()
        answers = asyncio.gather(*(request.answer for request in batch), return_exceptions=True)
        answers.add_done_callback(lambda _: stop.set())
        reviews = [review for request in batch for review in request.reviews]
        try:
            records = iter(await asyncio.to_thread(self._records, reviews, stop))
        except Exception as error:
            # One request's fault must not fail the others, or stop the server.
            for request in batch:
                if len(batch) > 1:
                    await self._answer([request])
                elif not request.answer.done():
                    request.answer.set_exception(error)
            return
        for request in batch:
            own = list(islice(records, len(request.reviews)))
            if not request.answer.done():
                request.answer.set_result(own)

    def _records(self, reviews: list[Review], stop: Event) -> list[str]:
        # The JSON is written here, since a long answer would hold up the event loop.
        found = self._extractor.stream(reviews, stop)
        return [json_text.dumps(review.to_json()).rstrip() for review in found]
