"""Runs the requests that arrive together as one batch."""

import asyncio
from itertools import islice

from paote_allennlp.extraction.extractor import BaseExtractor
from paote_allennlp.records import Review

_BATCH_CHARACTERS = 200_000

_Request = tuple[list[Review], asyncio.Future[list[Review]]]


class Batcher:
    """Whatever queues up while one batch runs is the next, so no request waits for a timer."""

    def __init__(self, extractor: BaseExtractor) -> None:
        self._extractor = extractor
        self._waiting: asyncio.Queue[_Request] = asyncio.Queue()

    async def extract(self, reviews: list[Review]) -> list[Review]:
        answer = asyncio.get_running_loop().create_future()
        self._waiting.put_nowait((reviews, answer))
        return await answer

    async def run(self) -> None:
        while True:
            batch = [await self._waiting.get()]
            size = _size(batch[0])
            while size < _BATCH_CHARACTERS and not self._waiting.empty():
                batch.append(self._waiting.get_nowait())
                size += _size(batch[-1])
            await self._answer(batch)

    async def _answer(self, batch: list[_Request]) -> None:
        rows = self._extractor.stream(review for reviews, _ in batch for review in reviews)
        try:
            found = iter(await asyncio.to_thread(list, rows))
        except Exception as error:
            # One request's fault must not fail the others, or stop the server.
            for request in batch:
                if len(batch) > 1:
                    await self._answer([request])
                elif not request[1].done():
                    request[1].set_exception(error)
            return
        for reviews, answer in batch:
            own = list(islice(found, len(reviews)))
            if not answer.done():
                answer.set_result(own)


def _size(request: _Request) -> int:
    return sum(len(review.text) + 1 for review in request[0])
