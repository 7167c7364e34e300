"""The field that carries a window's gold pairs."""

from collections.abc import Sequence

import torch
from allennlp.data import Field, Vocabulary

from paote_allennlp.extraction.findings import IMPLICIT, Link
from paote_allennlp.extraction.labels import HEADS

IMPLICIT_NAMESPACE = "implicit_labels"
CONVENTION_NAMESPACE = "convention_labels"
SIDES = ("aspect", "opinion")


class PairsField(Field):
    """Rows of the aspect's range, the opinion's range, and the class for each label head.

    The vocabulary learns from it which labels and implicit sides the training data holds, and a
    model builds heads for just those. A label that is absent or unknown is -1, like the padding.
    """

    __slots__ = ["_rows", "links"]

    def __init__(self, links: Sequence[Link]) -> None:
        self.links = links
        self._rows: list[list[int]] = []

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        for link in self.links:
            for head in HEADS:
                if head.name in link.labels:
                    counter[head.namespace][link.labels[head.name]] += 1
            for side, words in zip(SIDES, (link.aspect, link.opinion), strict=True):
                if words == IMPLICIT:
                    counter[IMPLICIT_NAMESPACE][side] += 1

    def index(self, vocab: Vocabulary) -> None:
        ids = {head.name: namespace_ids(vocab, head.namespace) for head in HEADS}
        self._rows = [
            [*link.aspect, *link.opinion]
            + [classes.get(link.labels.get(name, ""), -1) for name, classes in ids.items()]
            for link in self.links
        ]

    def get_padding_lengths(self) -> dict[str, int]:
        return {"pairs": max(1, len(self))}

    def as_tensor(self, padding_lengths: dict[str, int]) -> torch.Tensor:
        padding = [-1] * (4 + len(HEADS))
        return torch.tensor(self._rows + [padding] * (padding_lengths["pairs"] - len(self)))

    def empty_field(self) -> "PairsField":
        return PairsField([])

    def human_readable_repr(self) -> list[tuple[object, ...]]:
        return [tuple(link) for link in self.links]

    def __len__(self) -> int:
        return len(self.links)


def namespace_ids(vocab: Vocabulary, namespace: str) -> dict[str, int]:
    """Merely asking for a namespace would create it, and an empty one cannot be saved."""
    exists = namespace in vocab.get_namespaces()
    return vocab.get_token_to_index_vocabulary(namespace) if exists else {}
