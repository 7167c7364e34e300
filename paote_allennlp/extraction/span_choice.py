"""Chooses terms and pairs from a span model's probabilities."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paote_allennlp.extraction.findings import Findings, Link, Term
from paote_allennlp.extraction.labels import LabelClasses
from paote_allennlp.records import Range

_NEGLIGIBLE = 0.005
_LIKELY_BY_ITSELF = 0.5
"""Where overlaps are summed, an aspect needs this score if it shares an opinion or has none."""


class SpanScores(NamedTuple):
    """These are a span model's probabilities for a batch, with zero at the padding."""

    spans: NDArray[np.int64]  # (batch, spans, 2)
    term_scores: NDArray[np.float32]  # (batch, spans, 2): as an aspect, as an opinion
    aspects: NDArray[np.int64]  # (batch, kept, 2)
    opinions: NDArray[np.int64]  # (batch, kept, 2)
    pair_scores: NDArray[np.float32]  # (batch, kept, kept)
    label_logits: NDArray[np.float32]  # (batch, kept, kept, labels)


class _Candidate(NamedTuple):
    score: float
    aspect: Range
    opinion: Range
    label_logits: NDArray[np.float32]


class SpanChooser(NamedTuple):
    """Keeps the terms and pairs that score above `threshold`.

    A clear opinion may have no clear boundary, and then shares its probability among overlapping
    spans. With `sums_overlaps`, their sum is judged, and the likeliest of them stands for all.
    """

    classes: LabelClasses
    threshold: float
    sums_overlaps: bool = False

    def __call__(self, scores: SpanScores, aspects_given: bool = False) -> list[Findings]:
        return [self._window(SpanScores(*row), aspects_given) for row in zip(*scores, strict=True)]

    def _window(self, scores: SpanScores, aspects_given: bool) -> Findings:
        if self.sums_overlaps:
            candidates = _candidates(scores, min(_NEGLIGIBLE, self.threshold))
            groups = _by_aspect(candidates) if aspects_given else [candidates]
            links = [link for group in groups for link in self._summed(group)]
        else:
            links = [self._link([found]) for found in _candidates(scores, self.threshold)]
        needed = max(_LIKELY_BY_ITSELF, self.threshold) if self.sums_overlaps else self.threshold
        aspects, opinions = (_terms(scores.spans, kind, needed) for kind in scores.term_scores.T)
        return Findings(aspects, opinions, links)

    def _summed(self, candidates: list[_Candidate]) -> Iterator[Link]:
        """An opinion goes with its likeliest aspect, and with any other that is likely alone."""
        for same_opinion in _overlapping(candidates, "opinion"):
            if _total(same_opinion) > self.threshold:
                first, *others = sorted(_overlapping(same_opinion, "aspect"), key=_total)[::-1]
                yield self._link(first)
                yield from (
                    self._link(other) for other in others if _total(other) > _LIKELY_BY_ITSELF
                )

    def _link(self, variants: Sequence[_Candidate]) -> Link:
        """The best variant gives the terms and the score, and all of them vote on the labels."""
        best = variants[0]
        votes = np.dot([v.score for v in variants], [v.label_logits for v in variants])
        return Link(best.aspect, best.opinion, best.score, self.classes.best(votes))


def _candidates(scores: SpanScores, floor: float) -> list[_Candidate]:
    """Lists a window's pairs that score above `floor`, best first."""
    aspects, opinions = ([*map(tuple, side.tolist())] for side in (scores.aspects, scores.opinions))
    is_kept = scores.pair_scores > floor
    places = zip(np.argwhere(is_kept).tolist(), scores.pair_scores[is_kept].tolist(), strict=True)
    found = (
        _Candidate(p, aspects[a], opinions[o], scores.label_logits[a, o]) for (a, o), p in places
    )
    return sorted(found, key=lambda candidate: (-candidate.score, candidate[1:3]))


def _overlapping(candidates: Sequence[_Candidate], side: str) -> list[list[_Candidate]]:
    """Puts each candidate, best first, in the first group whose best it overlaps on `side`."""
    groups: dict[Range, list[_Candidate]] = {}
    bests: dict[Range, Range] = {}
    for candidate in candidates:
        start, end = words = getattr(candidate, side)
        if words not in bests:
            bests[words] = next((o for o in groups if o[0] < end and start < o[1]), words)
        groups.setdefault(bests[words], []).append(candidate)
    return [*groups.values()]


def _by_aspect(candidates: Sequence[_Candidate]) -> list[list[_Candidate]]:
    groups: dict[Range, list[_Candidate]] = {}
    for candidate in candidates:
        groups.setdefault(candidate.aspect, []).append(candidate)
    return [*groups.values()]


def _total(candidates: Sequence[_Candidate]) -> float:
    return sum(candidate.score for candidate in candidates)


def _terms(spans: NDArray[np.int64], scores: NDArray[np.float32], threshold: float) -> list[Term]:
    kept = np.flatnonzero(scores > threshold)
    return [Term((int(spans[i, 0]), int(spans[i, 1])), float(scores[i])) for i in kept]
