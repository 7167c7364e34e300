"""Scales a pair's score to the chance that it is right, and measures the gap that is left."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from paote_allennlp.evaluation.scoring import links
from paote_allennlp.records import Review

_BINS = 10
_EDGE = 1e-6


class Verdict(NamedTuple):
    """A verdict holds a predicted pair's score, and whether its terms are a gold pair's."""

    score: float
    right: bool


class Calibration(NamedTuple):
    """A calibration is Platt scaling: a straight line from a model's log-odds to the true ones."""

    slope: float = 1.0
    shift: float = 0.0

    def __call__(self, scores: ArrayLike) -> Any:
        clipped = np.clip(scores, _EDGE, 1 - _EDGE)
        return 1 / (1 + np.exp(-self.slope * np.log(clipped / (1 - clipped)) - self.shift))

    def applied(self, review: Review) -> Review:
        if not review.pairs:
            return review
        scores = self([pair.score or 0.0 for pair in review.pairs]).round(4).tolist()
        pairs = (replace(p, score=score) for p, score in zip(review.pairs, scores, strict=True))
        return replace(review, pairs=tuple(pairs))


class Calibrations(NamedTuple):
    """Found and answered pairs are scaled apart, since a given aspect makes a pair likelier."""

    found: Calibration = Calibration()
    answered: Calibration = Calibration()


def verdicts(gold: Review, predicted: Review) -> list[Verdict]:
    if gold.pairs is None:
        return []
    wanted = links(gold)
    return [
        Verdict(pair.score, (pair.aspect, pair.opinion) in wanted)
        for pair in predicted.pairs or ()
        if pair.score is not None
    ]


def calibration_error(judged: Sequence[Verdict]) -> float:
    """Returns the mean gap between score and precision, over ten bins weighted by their pairs."""
    scores, right = np.array(judged, dtype=float).T
    bins = np.minimum(scores * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, scores - right)).sum() / len(judged))
