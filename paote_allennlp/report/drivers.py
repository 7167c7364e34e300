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

_MOST_COLUMNS = {"negative": 60, "positive": 20, "product": 50}
_REVIEWS_PER_COLUMN = 10
_REVIEWS_AT_ONCE = 20_000
_RIDGE = 1e-6
_Z = 1.96

Floats = NDArray[np.float64]


def drivers(reviews: pl.DataFrame, mentions: pl.DataFrame) -> list[dict[str, Any]]:
    """Lists the themes of complaints, the costliest first, each with 95% intervals."""
    rated = reviews.select("review", "product", "rating").drop_nulls("rating").with_row_index("row")
    if len(rated) < MIN_RATED or rated["rating"].n_unique() < 2:
        return []
    columns, design = _design(rated, mentions)
    ratings = rated["rating"].to_numpy()
    slopes, errors = _least_squares(design, ratings)
    # Among many themes, some would clear the plain interval by chance.
    strictness = -NormalDist().inv_cdf(0.025 / max(1, (columns["kind"] == "negative").sum())) / _Z
    found = []
    for column, kind, theme, count in columns.iter_rows():
        margin, effect, share = _t(count - 1) * errors[column], -slopes[column], count / len(rated)
        # Two complaints that always come together cannot be told apart.
        if (
            kind == "negative"
            and theme
            and count >= MIN_COMPLAINTS
            and margin < np.ptp(ratings) * 2
        ):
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


def _design(rated: pl.DataFrame, mentions: pl.DataFrame) -> tuple[pl.DataFrame, NDArray[np.bool_]]:
    """Gives the columns' kinds and names, and which review has which. The rare ones are pooled."""
    said = mentions.filter(pl.col("theme") != OVERALL, pl.col("polarity") != "neutral")
    said = said.select("review", kind="polarity", name="theme").unique().join(rated, on="review")
    made = rated.select("row", kind=pl.lit("product"), name="product")
    facts = pl.concat(
        part.select("row", pl.col("kind", "name").cast(pl.String)) for part in (said, made)
    )
    counts = facts.group_by("kind", "name").len().sort("len", "kind", "name", descending=True)
    rank = pl.int_range(pl.len())
    common = counts.filter(
        pl.col("len") >= MIN_COMPLAINTS,
        rank.over("kind") < pl.col("kind").replace_strict(_MOST_COLUMNS),
    ).head(len(rated) // _REVIEWS_PER_COLUMN + len(_MOST_COLUMNS))
    facts = (
        facts.join(common, on=["kind", "name"], how="left")
        .select("row", "kind", name=pl.when(pl.col("len") > 0).then("name").fill_null(""))
        .unique()
    )
    columns = facts.group_by("kind", "name").len().sort("kind", "name").with_row_index("column")
    cells = facts.join(columns, on=["kind", "name"])
    design = np.zeros((len(rated), len(columns)), bool)
    design[cells["row"].to_numpy(), cells["column"].to_numpy()] = True
    return columns, design


def _least_squares(design: NDArray[np.bool_], ratings: Floats) -> tuple[Floats, Floats]:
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
        squares += residuals @ residuals
    classical = inverse.diagonal() * squares / (len(ratings) - size)
    return slopes, np.sqrt(np.maximum(spread, classical))


def _t(freedom: int) -> float:
    """Approximates the 97.5% point of Student's t."""
    return _Z + 2.37 / max(freedom, 1) + 3.5 / max(freedom, 1) ** 2


def _rounded(stars: float) -> float:
    return round(float(stars), 4) + 0.0
