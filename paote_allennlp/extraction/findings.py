"""What a model finds in one window, counted in words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paote_allennlp.data.records import Range

IMPLICIT: Range = (0, 0)
"""The range of a side that the text leaves unsaid."""


class Term(NamedTuple):
    words: Range
    score: float


class Link(NamedTuple):
    aspect: Range
    opinion: Range
    score: float
    polarity: str | None = None
    category: str | None = None


class LabelNames(NamedTuple):
    """What a model's label logits stand for: first the polarities, then the categories."""

    polarities: Sequence[str]
    categories: Sequence[str]

    @property
    def size(self) -> int:
        return len(self.polarities) + len(self.categories)

    def best(self, logits: NDArray[np.float32]) -> tuple[str | None, str | None]:
        parts = logits[: len(self.polarities)], logits[len(self.polarities) :]
        polarity, category = (
            names[int(part.argmax())] if names else None
            for names, part in zip(self, parts, strict=True)
        )
        return polarity, category


class Findings(NamedTuple):
    """Candidates, which may still overlap one another."""

    aspects: Sequence[Term] = ()
    opinions: Sequence[Term] = ()
    links: Sequence[Link] = ()


class SpanScores(NamedTuple):
    """A span model's probabilities for a batch, with zero at the padding."""

    spans: NDArray[np.int64]  # (batch, spans, 2)
    term_scores: NDArray[np.float32]  # (batch, spans, 2): as an aspect, as an opinion
    aspects: NDArray[np.int64]  # (batch, kept, 2)
    opinions: NDArray[np.int64]  # (batch, kept, 2)
    pair_scores: NDArray[np.float32]  # (batch, kept, kept)
    label_logits: NDArray[np.float32]  # (batch, kept, kept, labels)

    def above(self, threshold: float, names: LabelNames) -> list[Findings]:
        return [
            Findings(
                _terms(spans, terms[:, 0], threshold),
                _terms(spans, terms[:, 1], threshold),
                [
                    Link(
                        _range(aspects[a]),
                        _range(opinions[o]),
                        float(pairs[a, o]),
                        *names.best(labels[a, o]),
                    )
                    for a, o in np.argwhere(pairs > threshold)
                ],
            )
            for spans, terms, aspects, opinions, pairs, labels in zip(*self, strict=True)
        ]


def padded_ranges(rows: Sequence[Sequence[Range]]) -> NDArray[np.int64]:
    """(batch, ranges, 2), padded with -1."""
    width = max(1, *map(len, rows))
    return np.array([[*row, *[(-1, -1)] * (width - len(row))] for row in rows], np.int64)


def _terms(spans: NDArray[np.int64], scores: NDArray[np.float32], threshold: float) -> list[Term]:
    return [Term(_range(spans[i]), float(scores[i])) for i in np.flatnonzero(scores > threshold)]


def _range(span: NDArray[np.int64]) -> Range:
    return int(span[0]), int(span[1])
