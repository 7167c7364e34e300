"""What a model finds in one window, counted in words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paote_allennlp.data.records import Range


class Term(NamedTuple):
    words: Range
    score: float


class Link(NamedTuple):
    aspect: Range
    opinion: Range
    score: float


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

    def above(self, threshold: float) -> list[Findings]:
        return [
            Findings(
                _terms(spans, term_scores[:, 0], threshold),
                _terms(spans, term_scores[:, 1], threshold),
                [
                    Link(_range(aspects[a]), _range(opinions[o]), float(pair_scores[a, o]))
                    for a, o in np.argwhere(pair_scores > threshold)
                ],
            )
            for spans, term_scores, aspects, opinions, pair_scores in zip(*self, strict=True)
        ]


def _terms(spans: NDArray[np.int64], scores: NDArray[np.float32], threshold: float) -> list[Term]:
    return [Term(_range(spans[i]), float(scores[i])) for i in np.flatnonzero(scores > threshold)]


def _range(span: NDArray[np.int64]) -> Range:
    return int(span[0]), int(span[1])
