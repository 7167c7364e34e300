"""Spreads work over processes, since one interpreter cannot feed many cores or a GPU."""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from paote_allennlp.errors import DataError

Item = TypeVar("Item")
Result = TypeVar("Result")

_ITEMS_AHEAD = 2
_IDLE_SECONDS = 60
"""A process ends by itself after this long, so none outlives a parent that was killed."""


def in_processes(
    task: Callable[[Item], Result], items: Iterable[Item], count: int
) -> Iterator[Result]:
    """Maps lazily and in order. Each process uses one core, and leaves Ctrl+C to its parent."""
    pool = ProcessPoolExecutor(
        count,
        timeout=_IDLE_SECONDS,
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
        env={"OMP_NUM_THREADS": "1"},
    )
    begun: deque[Any] = deque()
    try:
        for item in items:
            begun.append(pool.submit(task, item))
            if len(begun) > _ITEMS_AHEAD * count:
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()
    except BrokenProcessPool as error:
        advice = "OMP_NUM_THREADS sets how many there are"
        raise DataError(f"a worker was killed, perhaps for lack of memory; {advice}") from error
    finally:
        pool.shutdown(kill_workers=bool(begun))
