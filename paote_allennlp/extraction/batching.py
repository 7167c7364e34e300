"""Batches of similar length under a budget of word pieces."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

TOKEN_BUDGET = 2048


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
) -> list[Result]:
    """`run` over all the items, batch by batch. The results are in the items' order."""
    results: dict[int, Result] = {}
    for batch in batches(lengths, budget):
        results.update(zip(batch, run([items[index] for index in batch]), strict=True))
    return [results[index] for index in range(len(items))]
