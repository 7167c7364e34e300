"""Defines the labels that a model can give a pair, beyond its two terms."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from paote_allennlp.records import Pair

Labels = Mapping[str, str]
"""Labels hold the class that each head chose for a pair, by the head's name."""

_YES, _NO = "yes", "no"


class LabelHead(NamedTuple):
    """A head predicts one field of `Pair`, if the training data has that field."""

    name: str
    is_flag: bool = False
    """A flag is true or absent, so its absence counts as "no" where the data has it at all."""

    @property
    def namespace(self) -> str:
        return f"{self.name}_labels"

    def class_of(self, pair: Pair) -> str | None:
        value = getattr(pair, self.name)
        return (_YES if value else _NO) if self.is_flag else value


HEADS = (LabelHead("polarity"), LabelHead("category"), LabelHead("request", is_flag=True))
"""Stored weights hold their rows in this order, so a new head goes last."""


def heads_used(pairs: Sequence[Pair]) -> tuple[LabelHead, ...]:
    """Returns the heads for which any of the pairs has a label."""
    return tuple(head for head in HEADS if any(getattr(pair, head.name) for pair in pairs))


def labels_of(pair: Pair, heads: Iterable[LabelHead]) -> Labels:
    return {head.name: label for head in heads if (label := head.class_of(pair))}


def pair_fields(labels: Labels) -> dict[str, Any]:
    """Turns a model's classes into the keyword arguments of `Pair`."""
    return {
        head.name: labels[head.name] == _YES if head.is_flag else labels[head.name]
        for head in HEADS
        if head.name in labels
    }


@dataclass(frozen=True)
class LabelClasses:
    """These are the classes that a model knows for each head, in the order of its logits."""

    names: Mapping[str, Sequence[str]]

    @cached_property
    def slices(self) -> dict[str, slice]:
        """Tells where each head that has classes stands among the logits."""
        sizes = {head.name: len(self.names.get(head.name, ())) for head in HEADS}
        ends = zip(sizes.items(), accumulate(sizes.values()), strict=True)
        return {name: slice(end - size, end) for (name, size), end in ends if size}

    @property
    def size(self) -> int:
        return sum(map(len, self.names.values()))

    def best(self, logits: NDArray[np.float32]) -> Labels:
        return {
            name: self.names[name][int(logits[part].argmax())] for name, part in self.slices.items()
        }
