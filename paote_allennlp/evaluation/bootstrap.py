"""Tells how sure an F1 is, by resampling the reviews."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paote_allennlp.evaluation.scoring import Counts

SAMPLES = 2_000


class Difference(NamedTuple):
    interval: tuple[float, float]
    p_value: float
    """This is two-sided, from how often a resample shows no difference or the opposite one."""


def interval(counts: Sequence[Counts]) -> tuple[float, float]:
    """Returns the 95% interval of F1, from each review's counts."""
    return _middle_95(_resampled_f1(counts)[:, 0])


def difference(first: Sequence[Counts], second: Sequence[Counts]) -> Difference:
    """Compares the second system's F1 with the first's, on the same resamples."""
    gains = np.diff(_resampled_f1(first, second))[:, 0]
    rarer = min((gains <= 0).sum(), (gains >= 0).sum())
    return Difference(_middle_95(gains), min(1.0, float(2 * (rarer + 1) / (SAMPLES + 1))))


def _resampled_f1(*systems: Sequence[Counts]) -> NDArray[np.float64]:
    """Returns F1 as (samples, systems). For speed, reviews with equal counts form one group."""
    table = np.hstack([[(2 * c.matched, c.predicted + c.gold) for c in s] for s in systems])
    groups, sizes = np.unique(table, axis=0, return_counts=True)
    draws = np.random.default_rng(0).multinomial(len(table), sizes / len(table), SAMPLES)
    totals = draws @ groups
    return totals[:, 0::2] / np.maximum(totals[:, 1::2], 1)


def _middle_95(samples: NDArray[np.float64]) -> tuple[float, float]:
    low, high = np.percentile(samples, [2.5, 97.5])
    return float(low), float(high)
