"""Estimates what each theme's complaints cost in stars, by least squares.

A review's rating is explained by its product and by the themes that it faults and praises. So an
effect is the gap between reviews that differ in that one complaint.
"""

from collections.abc import Iterator
from statistics import NormalDist
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from paote_allennlp.report.themes import OVERALL

MIN_RATED, MIN_COMPLAINTS = 30, 5

_COMPLAINTS, _PRAISE, _PRODUCTS = 60, 20, 50
_REVIEWS_PER_COLUMN = 10
_REVIEWS_AT_ONCE = 20_000
_RIDGE = 1e-6
_Z = 1.96

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def drivers(reviews: pl.DataFrame, mentions: pl.DataFrame) -> list[dict[str, Any]]:
    """Lists the themes of complaints, the costliest first, each with 95% intervals."""
    rated = reviews.select("review", "product", "rating").drop_nulls("rating").with_row_index("row")
    if len(rated) < MIN_RATED or rated["rating"].n_unique() < 2:
        return []
    themes, design = _design(rated, mentions)
    ratings = rated["rating"].to_numpy()
    slopes, errors = _least_squares(design, ratings)
    # Among many themes, some would clear the plain interval by chance.
    strictness = -NormalDist().inv_cdf(0.025 / max(1, len(themes))) / _Z
    found = []
    for column, (theme, count) in enumerate(themes):
        margin, effect, share = _t(count - 1) * errors[column], -slopes[column], count / len(rated)
        # Two complaints that always come together cannot be told apart.
        if margin < 2 * np.ptp(ratings):
            bounds = effect - margin, effect + margin
            found.append(
                {
                    "name": theme,
                    "theme": theme,
                    "reviews": count,
                    "share": round(share, 4),
                    "stars_lost": _rounded(share * effect),
                    "interval": [_rounded(share * bound) for bound in bounds],
                    "effect": _rounded(effect),
                    "effect_interval": [*map(_rounded, bounds)],
                    "is_clear": _rounded(effect - strictness * margin) > 0,
                }
            )
    return sorted(found, key=lambda driver: (-driver["stars_lost"], driver["name"]))


def _design(rated: pl.DataFrame, mentions: pl.DataFrame) -> tuple[list[tuple[str, int]], Flags]:
    """Gives the common themes of complaints, and the facts of each review, with those first."""
    room = len(rated) // _REVIEWS_PER_COLUMN

    def said(polarity: str, most: int) -> tuple[list[tuple[str, int]], Flags]:
        own = mentions.filter(pl.col("polarity") == polarity, pl.col("theme") != OVERALL)
        once = own.select("review", name="theme").unique()
        return _columns(once.join(rated.select("review", "row"), on="review"), len(rated), most)

    themes, complaints = said("negative", min(_COMPLAINTS, room))
    _, praise = said("positive", min(_PRAISE, room // 2))
    _, products = _columns(rated.select("row", name="product"), len(rated), min(_PRODUCTS, room))
    return themes, np.hstack([complaints, praise, products])


def _columns(facts: pl.DataFrame, rows: int, most: int) -> tuple[list[tuple[str, int]], Flags]:
    """Gives a column to each of the commonest names, and a last one to all the others."""
    counts = facts.drop_nulls("name").group_by("name").len().cast({"name": pl.String})
    common = counts.filter(pl.col("len") >= MIN_COMPLAINTS).sort("len", "name", descending=True)
    names = pl.Enum(common["name"].head(most))
    column = facts["name"].cast(names, strict=False).to_physical().fill_null(len(names.categories))
    flags = np.zeros((rows, len(names.categories) + 1), bool)
    flags[facts["row"].to_numpy(), column.to_numpy()] = True
    return common.head(most).rows(), flags


def _least_squares(design: Flags, ratings: Floats) -> tuple[Floats, Floats]:
    """Gives the slopes and their errors: the classical or the robust (HC3), whichever is larger."""

    def parts() -> Iterator[tuple[Floats, Floats]]:
        for start in range(0, len(ratings), _REVIEWS_AT_ONCE):
            rows = slice(start, start + _REVIEWS_AT_ONCE)
            yield design[rows].astype(float), ratings[rows]

    size = design.shape[1]
    gram, moments, spread, squares = np.eye(size) * _RIDGE, np.zeros(size), np.zeros(size), 0.0
    for x, y in parts():
        gram += x.T @ x
        moments += y @ x
    inverse = np.linalg.inv(gram)
    slopes = inverse @ moments
    for x, y in parts():
        influence, residuals = x @ inverse, y - x @ slopes
        leverage = np.minimum(np.einsum("rc,rc->r", influence, x), 0.99)
        spread += (residuals / (1 - leverage)) ** 2 @ influence**2
        squares += float(residuals @ residuals)
    classical = inverse.diagonal() * squares / (len(ratings) - size)
    return slopes, np.sqrt(np.maximum(spread, classical))


def _t(freedom: int) -> float:
    """Approximates the 97.5% point of Student's t."""
    return _Z + 2.37 / max(freedom, 1) + 3.5 / max(freedom, 1) ** 2


def _rounded(stars: float) -> float:
    return round(float(stars), 4) + 0.0
