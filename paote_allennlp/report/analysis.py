"""Gathers what a report infers from its counts: the drivers, the rises and the summary."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import polars as pl

from paote_allennlp.report import drivers, rises
from paote_allennlp.report.periods import first_day
from paote_allennlp.report.summary import summary
from paote_allennlp.report.tally import IS_COMPLAINT, MAX_PRODUCTS, Tally
from paote_allennlp.report.themes import OVERALL

Analysis = dict[str, Any]

# The chance of any false rise: among all the reviews, and among all the products together.
FALSE_ALARMS, _FALSE_ALARMS_OF_PRODUCTS = 0.03, 0.01
_NEEDED = ["review", "polarity", "request", "theme", "problem", "topic"]


def analyses(tally: Tally, with_topics: bool = False) -> Iterator[tuple[str | None, Analysis]]:
    """Yields the analysis of all the reviews, and then that of each leading product."""
    tally = replace(
        tally, reviews=tally.reviews.drop("id", "text"), mentions=tally.mentions[_NEEDED]
    )
    yield None, (whole := _analysis(tally, FALSE_ALARMS, with_topics))
    for name, part in tally.leading_products():
        is_whole = len(part.reviews) == len(tally.reviews)
        chance = _FALSE_ALARMS_OF_PRODUCTS / min(len(tally.products), MAX_PRODUCTS)
        yield name, whole if is_whole else _analysis(part, chance, with_topics)


def _analysis(tally: Tally, false_alarms: float, with_topics: bool) -> Analysis:
    reviews, complaints = tally.reviews, tally.mentions.filter(IS_COMPLAINT)
    specific = complaints.filter(pl.col("theme") != OVERALL)
    costs = drivers.drivers(reviews, tally.mentions)
    risen = [
        {"name": theme, "theme": theme, **rise, "problem": _leading(specific, reviews, theme, rise)}
        for theme, rise in rises.rises(reviews, specific, "theme", false_alarms).items()
    ]
    analysis = {
        "summary": [*summary(tally, costs, risen)],
        "drivers": costs,
        "rises": risen,
        "notes": {
            "drivers": None if costs else _why_no_drivers(reviews["rating"]),
            "rises": None if risen else _why_no_rises(reviews["date"]),
        },
    }
    if with_topics:
        analysis["topic_rises"] = rises.rises(reviews, complaints, "topic", false_alarms)
    return analysis


def _leading(
    complaints: pl.DataFrame, reviews: pl.DataFrame, theme: str, rise: Analysis
) -> str | None:
    """Gives a theme's commonest problem since it rose."""
    recent = reviews.filter(pl.col("date") >= first_day(rise["since"])).select("review")
    own = complaints.filter(pl.col("theme") == theme, ~pl.col("request")).join(recent, on="review")
    return own["problem"].drop_nulls().cast(pl.String).mode().sort().first()  # type: ignore[return-value]


def _why_no_drivers(ratings: pl.Series) -> str:
    if not ratings.count():
        return "No review has a rating, so nothing can be said of what costs stars."
    if ratings.count() < drivers.MIN_RATED:
        return _too_few("rated", ratings.count(), drivers.MIN_RATED)
    if ratings.drop_nulls().n_unique() < 2:
        return "All the reviews have the same rating, so nothing can be said of what costs stars."
    return f"Too few reviews to tell: no theme has {drivers.MIN_COMPLAINTS} rated complaints."


def _why_no_rises(days: pl.Series) -> str:
    if not days.count():
        return "No review has a date, so nothing can be said of change."
    if days.count() < rises.MIN_DATED:
        return _too_few("dated", days.count(), rises.MIN_DATED)
    if days.drop_nulls().n_unique() < 2:
        return "All the reviews have the same date, so nothing can be said of change."
    return "No complaint has risen by more than chance explains."


def _too_few(kind: str, count: int, needed: int) -> str:
    return f"Too few reviews to tell: this needs {needed} that are {kind}, and there are {count}."
