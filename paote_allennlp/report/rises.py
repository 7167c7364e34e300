"""Finds the complaints that have become commoner, and since when.

Each month is tried as the point of change, by the likelihood ratio. The complaints that a month
should have follow from its own mix of products, so one product's growing share raises no alarm.
"""

from statistics import NormalDist
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from paote_allennlp.report.periods import DAY, MONTH

MIN_DATED, MIN_COMPLAINTS, MIN_RATIO = 30, 5, 1.5

_MIN_MONTHS, _MAX_STEPS = 4, 240
_PRODUCTS, _REVIEWS_OF_A_PRODUCT = 200, 20
_MOST_TESTED = 300
_INDEPENDENT_STEPS = 12
"""Neighbouring points of change make nearly the same test, so no more than this many count."""

Floats = NDArray[np.float64]


def rises(
    reviews: pl.DataFrame, complaints: pl.DataFrame, key: str, false_alarms: float
) -> dict[str, dict[str, Any]]:
    """Gives the rise of each value of the column `key` that has one, the largest first.

    If nothing has changed, the chance of finding any rise is below `false_alarms`.
    """
    dated = reviews.select("review", "product", "date").drop_nulls("date")
    period = MONTH if len(MONTH.filled(dated["date"])) >= _MIN_MONTHS else DAY
    steps = period.filled(dated["date"])[-_MAX_STEPS:]
    if len(dated) < MIN_DATED or len(steps) < 2:
        return {}
    step = pl.Series(steps[1:]).search_sorted(dated["date"], "right")
    dated = dated.select(
        "review", step=step, stratum=_commonest(dated["product"], _PRODUCTS, _REVIEWS_OF_A_PRODUCT)
    )
    made = complaints.select("review", key).unique().join(dated, on="review")
    made = made.with_columns(tested=_commonest(made[key], _MOST_TESTED, MIN_COMPLAINTS))
    made = made.filter(pl.col("tested") > 0).with_columns(pl.col("tested") - 1)
    if made.is_empty():
        return {}

    strata, tested = _PRODUCTS + 1, made["tested"].n_unique()
    mix = _table(dated, stratum=strata, step=len(steps))
    rates = _table(made, tested=tested, stratum=strata) / np.maximum(mix.sum(1), 1)
    # (before and since, tested, points of change) each
    seen, expected, size = map(
        _before_and_since,
        (_table(made, tested=tested, step=len(steps)), rates @ mix, mix.sum(0, keepdims=True)),
    )
    evidence = 2 * (_surprise(seen, expected) + _surprise(size - seen, size - expected)).sum(0)
    evidence *= seen[1] > expected[1]
    tests = tested * min(len(steps) - 1, _INDEPENDENT_STEPS)
    needed = NormalDist().inv_cdf(false_alarms / tests) ** 2

    found: dict[str, dict[str, Any]] = {}
    for row, name in made.select("tested", key).unique().sort("tested").iter_rows():
        point = int(evidence[row].argmax())
        (before, since), (due_before, due_since) = seen[:, row, point], expected[:, row, point]
        is_large = since >= MIN_COMPLAINTS and since * due_before >= MIN_RATIO * before * due_since
        if is_large and evidence[row, point] > needed:
            found[name] = {
                "since": period.name(steps[point + 1]),
                "reviews": int(since),
                "share": round(float(since / size[1, 0, point]), 4),
                "earlier_share": round(float(before / size[0, 0, point]), 4),
            }
    return dict(sorted(found.items(), key=lambda item: item[1]["earlier_share"] - item[1]["share"]))


def _commonest(values: pl.Series, most: int, fewest: int) -> pl.Series:
    """Numbers the `most` commonest values from 1, if they occur `fewest` times. The rest are 0."""
    counts = values.drop_nulls().cast(pl.String).rename("value").value_counts()
    common = (
        counts.filter(pl.col("count") >= fewest).sort("count", "value", descending=True).head(most)
    )
    numbers = {value: number for number, value in enumerate(common["value"], 1)}
    return values.cast(pl.String).replace_strict(numbers, default=0, return_dtype=pl.Int64)


def _table(rows: pl.DataFrame, **sizes: int) -> Floats:
    """Counts the rows by the values of the named columns."""
    counts = np.zeros([*sizes.values()])
    np.add.at(counts, tuple(rows[name].to_numpy() for name in sizes), 1)
    return counts


def _before_and_since(counts: Floats) -> Floats:
    before = counts.cumsum(1)[:, :-1]
    return np.stack([before, counts.sum(1, keepdims=True) - before])


def _surprise(seen: Floats, expected: Floats) -> Floats:
    return seen * np.log(np.maximum(seen, 1e-9) / np.maximum(expected, 1e-9))
