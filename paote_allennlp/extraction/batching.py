"""Makes batches of similar length under a budget of word pieces."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from threading import Event
from typing import Any, TypeVar

from more_itertools import flatten

Item = TypeVar("Item")
Result = TypeVar("Result")
Mapper = Callable[..., Iterable[Any]]

TOKEN_BUDGET, GPU_TOKEN_BUDGET = 2048, 8192
CORE_TOKEN_BUDGET = 512
"""This is small enough for a batch's activations to stay in one core's cache."""


def batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Groups indices so that no padded batch is over the budget, unless one item alone is."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        # A shorter item also starts a new batch once too much of its row would be padding.
        if batch and (
            (len(batch) + 1) * (longest := lengths[batch[0]]) > budget
            or (len(batch) * longest > budget // 4 and lengths[index] < 0.9 * longest)
        ):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def in_batches(
    run: Callable[[list[Item]], Sequence[Result]],
    items: Sequence[Item],
    lengths: Sequence[int],
    budget: int,
    each: Mapper = map,
) -> Iterator[Result]:
    """Calls `run` on all the items, batch by batch. The results are in the items' order.

    With an executor's `map` as `each`, the work begins at once, and only reading waits for it.
    """
    groups = list(batches(lengths, budget))
    return _in_order(groups, each(run, [[items[index] for index in group] for group in groups]))


def until(stop: Event, each: Mapper) -> Mapper:
    """Returns a mapper like `each`, whose calls raise `InterruptedError` once `stop` is set."""

    def unless_stopped(run: Callable[[Item], Result], item: Item) -> Result:
        if stop.is_set():
            raise InterruptedError("the extraction was stopped")
        return run(item)

    return lambda run, items: each(partial(unless_stopped, run), items)


def _in_order(groups: list[list[int]], results: Iterable[Sequence[Result]]) -> Iterator[Result]:
    found = dict(zip(flatten(groups), flatten(results), strict=True))
    yield from (found[index] for index in range(len(found)))
