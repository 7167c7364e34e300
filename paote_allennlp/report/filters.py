"""Narrows a report to some products, languages, ratings and dates."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

import polars as pl
from dateutil.relativedelta import relativedelta

from paote_allennlp.errors import DataError
from paote_allennlp.report.dates import DateOrder, days_of
from paote_allennlp.report.topics import folded
from paote_allennlp.text.language import name_of_language

_LISTED_PRODUCTS = 10
_NUMBER = r"\s*(\d+(?:\.\d+)?)\s*"
_RANGE = re.compile(rf"{_NUMBER}(?:(?:-|\u2013|\.\.|to){_NUMBER})?")
_YEAR_OR_MONTH = re.compile(r"((?:19|20)\d\d)(?:-(0?[1-9]|1[0-2]))?")


def of_products(rows: pl.DataFrame, products: Sequence[str]) -> pl.DataFrame:
    """Keeps the error rows and the reviews of these products. A product without any is an error."""
    names = {name: folded(name) for name in rows["product"].drop_nulls().unique().sort()}
    for product in products:
        if folded(product) not in names.values():
            known = ", ".join(f"{name!r:.60}" for name in [*names][:_LISTED_PRODUCTS])
            hint = f"The products include {known}" if known else "No review names its product"
            raise DataError(f"there is no review of {product!r}. {hint}")
    wanted = {*map(folded, products)}
    spellings = [name for name, plain in names.items() if plain in wanted]
    return rows.filter(pl.col("product").is_in(spellings) | pl.col("error").is_not_null())


def in_languages(reviews: pl.DataFrame, languages: Sequence[str]) -> pl.DataFrame:
    """Keeps the reviews in these languages, each given by its code or its English name."""
    present = {
        code: name_of_language(code) for code in reviews["language"].drop_nulls().unique().sort()
    }
    codes = {key.lower(): code for code, name in present.items() for key in (code, name)}
    if lacking := [language for language in languages if folded(language) not in codes]:
        known = ", ".join(f"{name} ({code})" for code, name in present.items())
        hint = f"The languages are {known}" if known else "No review says its language"
        raise DataError(f"there is no review in {lacking[0]!r:.80}. {hint}")
    return reviews.filter(pl.col("language").is_in([codes[folded(name)] for name in languages]))


def rated(reviews: pl.DataFrame, ratings: str) -> pl.DataFrame:
    """Keeps the reviews whose rating is in a range such as `1-2`, or is one number."""
    if not (match := _RANGE.fullmatch(ratings)):
        raise DataError(f"--rating is {ratings!r:.80}; give a number or a range, such as 1-2")
    low, high = sorted(map(float, (match[1], match[2] or match[1])))
    return _within(reviews, "rating", low, high)


def dated(
    reviews: pl.DataFrame, since: str | None, until: str | None, order: DateOrder | None
) -> pl.DataFrame:
    """Keeps the reviews from the first day of `since` to the last day of `until`."""
    first = _first_and_last("--since", since, order)[0] if since else date.min
    last = _first_and_last("--until", until, order)[1] if until else date.max
    if first > last:
        raise DataError(f"--since {first} is later than --until {last}")
    return _within(reviews, "date", first, last)


def _first_and_last(option: str, written: str, order: DateOrder | None) -> tuple[date, date]:
    if match := _YEAR_OR_MONTH.fullmatch(written.strip()):
        first = date(int(match[1]), int(match[2] or 1), 1)
        return first, first + relativedelta(months=1 if match[2] else 12) - timedelta(1)
    if not (day := days_of([written], order).get(written)):
        raise DataError(f"{option} is {written!r:.80}; give a day such as 2024-07-31, or a month")
    return day, day


def _within(
    reviews: pl.DataFrame, column: str, low: float | date, high: float | date
) -> pl.DataFrame:
    values = reviews[column]
    if not values.count():
        raise DataError(f"no review has a {column} to filter by; name it with --{column}-column")
    if not (is_kept := values.is_between(low, high)).any():
        span = f"they run from {values.min()!s} to {values.max()!s}"
        raise DataError(f"no review has a {column} that the filter lets through; {span}")
    return reviews.filter(is_kept)
