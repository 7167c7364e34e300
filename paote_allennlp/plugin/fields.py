"""The field that carries a window's gold pairs."""

from collections.abc import Sequence
from typing import Optional

import torch
from allennlp.data import Field, Vocabulary

from paote_allennlp.extraction.findings import IMPLICIT, Link

LABEL_NAMESPACES = ("polarity_labels", "category_labels")
IMPLICIT_NAMESPACE = "implicit_labels"
CONVENTION_NAMESPACE = "convention_labels"
SIDES = ("aspect", "opinion")


class PairsField(Field):
    """Rows of the aspect's range, the opinion's range, the polarity and the category.

    The vocabulary learns from it which labels and implicit sides the training data holds, and a
    model builds heads for just those. A label that is absent or unknown is -1, like the padding.
    """

    __slots__ = ["_rows", "links"]

    def __init__(self, links: Sequence[Link]) -> None:
        self.links = links
        self._rows: list[list[int]] = []

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        for link in self.links:
            for namespace, label in _labels(link):
                if label:
                    counter[namespace][label] += 1
            for side, words in zip(SIDES, (link.aspect, link.opinion), strict=True):
                if words == IMPLICIT:
                    counter[IMPLICIT_NAMESPACE][side] += 1

    def index(self, vocab: Vocabulary) -> None:
        self._rows = [
            [*link.aspect, *link.opinion]
            + [known(vocab, n).get(label or "", -1) for n, label in _labels(link)]
            for link in self.links
        ]

    def get_padding_lengths(self) -> dict[str, int]:
        return {"pairs": max(1, len(self))}

    def as_tensor(self, padding_lengths: dict[str, int]) -> torch.Tensor:
        return torch.tensor(self._rows + [[-1] * 6] * (padding_lengths["pairs"] - len(self)))

    def empty_field(self) -> "PairsField":
        return PairsField([])

    def human_readable_repr(self) -> list[tuple[object, ...]]:
        return [tuple(link) for link in self.links]

    def __len__(self) -> int:
        return len(self.links)


def known(vocab: Vocabulary, namespace: str) -> dict[str, int]:
    """Merely asking for a namespace would create it, and an empty one cannot be saved."""
    exists = namespace in vocab.get_namespaces()
    return vocab.get_token_to_index_vocabulary(namespace) if exists else {}


def _labels(link: Link) -> "zip[tuple[str, Optional[str]]]":
    return zip(LABEL_NAMESPACES, (link.polarity, link.category), strict=True)
