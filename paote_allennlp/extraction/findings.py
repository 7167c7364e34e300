"""Defines what a model finds in one window, counted in words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paote_allennlp.extraction.labels import Labels
from paote_allennlp.records import Range

IMPLICIT: Range = (0, 0)
"""This range stands for a side that the text leaves unsaid."""


class Term(NamedTuple):
    words: Range
    score: float


class Link(NamedTuple):
    """A link is a pair whose terms are ranges of a window's words."""

    aspect: Range
    opinion: Range
    score: float
    labels: Labels = {}  # noqa: RUF012 (it is never changed)


class Findings(NamedTuple):
    """Findings are candidates, which may still overlap one another."""

    aspects: Sequence[Term] = ()
    opinions: Sequence[Term] = ()
    links: Sequence[Link] = ()


def padded_ranges(rows: Sequence[Sequence[Range]]) -> NDArray[np.int64]:
    """Returns the ranges as an array (batch, ranges, 2), padded with -1."""
    width = max(1, *map(len, rows))
    return np.array([[*row, *[(-1, -1)] * (width - len(row))] for row in rows], np.int64)
