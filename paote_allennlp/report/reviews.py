"""Decides which rows count as reviews, and reads their products, ratings and dates."""

import re
from collections import Counter
from collections.abc import Container, Mapping
from typing import Any

import polars as pl

from paote_allennlp.errors import DataError
from paote_allennlp.records import SKIPPED
from paote_allennlp.report.dates import DateOrder, days_of
from paote_allennlp.report.ratings import on_one_scale
from paote_allennlp.report.topics import folded

STOCK_LENGTH = 40
"""Different people often type the same text, if it has fewer characters than this."""

_REVIEWS_TO_TELL = 3
_NO_VALUE = re.compile(r"n/?a|nan|nat|none|null|-+", re.IGNORECASE)


def countable(rows: pl.DataFrame, left_out: Counter[str]) -> pl.DataFrame:
    """Keeps the reviews that count, and adds the cause of each other row to `left_out`."""
    causes = {
        "error_rows": pl.col("error").is_not_null(),
        "other_languages": pl.col(SKIPPED).is_not_null(),
        # It is a rating alone, or a spreadsheet's row of totals.
        "without_text": ~pl.col("text").str.contains(r"\S"),
    }
    for cause, applies in causes.items():
        rows = without(rows, rows.select(applies).to_series(), cause, left_out)
    rows = rows.with_columns(product=_commonest_spellings(rows["product"]))
    return without(rows, _is_repeated(rows), "repeated_rows", left_out)


def without(
    rows: pl.DataFrame, is_dropped: pl.Series, cause: str, left_out: Counter[str]
) -> pl.DataFrame:
    left_out[cause] += int(is_dropped.sum())
    return rows.filter(~is_dropped) if is_dropped.any() else rows


def with_ratings(reviews: pl.DataFrame, left_out: Counter[str]) -> tuple[pl.DataFrame, bool]:
    """Turns the ratings into numbers, and tells whether their scales were mixed."""
    values, has_mixed_scales = on_one_scale(reviews["rating"].drop_nulls().unique())
    return _read(reviews, "rating", values, pl.Float64, left_out), has_mixed_scales


def with_dates(
    reviews: pl.DataFrame, order: DateOrder | None, left_out: Counter[str]
) -> pl.DataFrame:
    # Without its time of day, a date is one of few.
    reviews = reviews.with_columns(pl.col("date").str.replace(r"^(\d{4}-\d\d-\d\d)[T ].*", "$1"))
    days = days_of(reviews["date"].drop_nulls().unique(), order)
    return _read(reviews, "date", days, pl.Date, left_out)


def _is_repeated(rows: pl.DataFrame) -> pl.Series:
    """Finds the rows that repeat an earlier one's id and text, or all of it if there is no id.

    A stock phrase without an id is thinned only as much as its product's longer reviews are.
    """
    has_id = pl.col("id").is_not_null()
    key = pl.struct("text", "id", "product", pl.when(~has_id).then(pl.struct("date", "rating")))
    is_stock = ~has_id & (pl.col("text").str.len_chars() < STOCK_LENGTH)
    keyed = rows.select("product", has_id=has_id, key=key.hash(), is_stock=is_stock).with_columns(
        copy=pl.int_range(pl.len()).over("key"), copies=pl.len().over("key")
    )
    is_first = pl.col("copy") == 0
    longer = pl.when(is_first & ~pl.col("is_stock") & ~pl.col("has_id")).then("copies")
    median = pl.when(longer.count() >= _REVIEWS_TO_TELL).then(longer.quantile(0.5, "lower"))
    usual = median.over("product").cast(pl.Int64).fill_null(1)
    is_repeated = pl.when("is_stock").then(pl.col("copy") % usual > 0).otherwise(~is_first)
    return keyed.select(is_repeated).to_series()


def _commonest_spellings(names: pl.Series) -> pl.Series:
    """Gives for each name the commonest one that differs from it only in letter case or spacing."""
    commonest: dict[str, str] = {}
    counted = Counter(names.drop_nulls()).most_common()
    return names.replace({name: commonest.setdefault(folded(name), name) for name, _ in counted})


def _read(
    reviews: pl.DataFrame, role: str, values: Mapping[str, Any], kind: Any, left_out: Counter[str]
) -> pl.DataFrame:
    written = reviews[role]
    left_out[f"{role}s"] = _count_unreadable(role, Counter(written.drop_nulls()), values)
    read = written.replace_strict([*values], [*values.values()], default=None, return_dtype=kind)
    return reviews.with_columns(read)


def _count_unreadable(role: str, written: Counter[str], readable: Container[str]) -> int:
    """Counts the values that could not be read, and raises if they are most of those given."""
    unreadable = Counter({text: n for text, n in written.items() if text not in readable})
    puzzling = Counter({text: n for text, n in unreadable.items() if not _NO_VALUE.fullmatch(text)})
    given = written.total() - unreadable.total() + puzzling.total()
    if 2 * puzzling.total() > given:
        raise DataError(
            f"{puzzling.total():,} of {given:,} {role}s cannot be read, such as "
            f"{next(iter(puzzling))!r:.80}. "
            f"Name another column with --{role}-column NAME, or give --without {role}s"
        )
    return unreadable.total()
