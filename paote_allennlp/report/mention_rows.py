"""Gives the rows behind a report: one for each pair that it counts."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from paote_allennlp.files.pair_tables import CONTEXT, FORMULA, OFFSET_COLUMNS
from paote_allennlp.report.frames import FIELDS, SIDES, term
from paote_allennlp.report.mentions import END, START
from paote_allennlp.report.tally import Tally

_ROWS_AT_ONCE = 200_000


def mention_rows(tally: Tally) -> Iterator[pl.DataFrame]:
    """Yields the table in parts. There is always a first part, which may be empty."""
    first = (START.fill_null(0).cast(pl.Int64) - CONTEXT).clip(0)
    for start in range(0, len(tally.mentions) or 1, _ROWS_AT_ONCE):
        mentions = tally.mentions.slice(start, _ROWS_AT_ONCE)
        yield mentions.with_columns(
            tally.reviews.select(*FIELDS, "language", "text")[mentions["review"]]
        ).select(
            pl.col("review") + 1,
            *FIELDS,
            pl.col("theme", "topic", "problem", "polarity").cast(pl.String),
            "request",
            *(term(side).alias(side) for side in SIDES),
            pl.col("score").cast(pl.Float64).round(4),
            *OFFSET_COLUMNS,
            context=pl.col("text").str.slice(first, END.fill_null(0) + CONTEXT - first),
            language="language",
        )


def write_mentions(tally: Tally, path: Path) -> None:
    """Writes for spreadsheets: a byte-order mark, and an apostrophe before a would-be formula."""
    guarded = pl.col(pl.String).str.replace(f"^(?:{FORMULA.pattern})", "'${0}").replace("", None)
    with path.open("wb") as file:
        for number, rows in enumerate(mention_rows(tally)):
            is_first = not number
            rows.with_columns(guarded).write_csv(
                file, include_bom=is_first, include_header=is_first
            )
