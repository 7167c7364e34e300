"""Holds reviews as the rows of a table, which takes less memory than their records."""

from collections.abc import Iterable
from typing import Any

import polars as pl
from more_itertools import chunked

from paote_allennlp.files.columns import FIELD_NAMES
from paote_allennlp.files.pair_tables import OFFSET_COLUMNS
from paote_allennlp.records import LANGUAGE, POLARITIES, SKIPPED, ErrorRow, Pair, Review

FIELDS = tuple(FIELD_NAMES)
SIDES = ("aspect", "opinion")

LABELS: dict[str, Any] = {
    "polarity": pl.Enum(POLARITIES),
    "category": pl.Categorical(),
    "request": pl.Boolean,
    "score": pl.Float32,
}
PAIRS = pl.List(pl.Struct(dict.fromkeys(OFFSET_COLUMNS, pl.UInt32) | LABELS))
STRINGS = dict.fromkeys(("text", *FIELDS, LANGUAGE, SKIPPED, "error"), pl.String)
_ROWS_AT_ONCE = 10_000


def frame_of(rows: Iterable[Review | ErrorRow]) -> pl.DataFrame:
    """Gives a row for each review or error row. A raw review's `pairs` are null."""
    schema = STRINGS | {"pairs": PAIRS}
    parts = (pl.DataFrame(part, schema) for part in chunked(map(_row, rows), _ROWS_AT_ONCE))
    return tidied(pl.concat([pl.DataFrame(schema=schema), *parts]))


def term(side: str) -> pl.Expr:
    """Gives the words of a pair's aspect or opinion, in a row that has its review's text."""
    start, end = pl.col(f"{side}_start"), pl.col(f"{side}_end")
    return pl.col("text").str.slice(start, end - start)


def _row(row: Review | ErrorRow) -> dict[str, Any]:
    if isinstance(row, ErrorRow):
        return {"error": _string(row.error)}
    fields = {name: _string(row.fields.get(name)) for name in (*FIELDS, LANGUAGE, SKIPPED)}
    pairs = None if row.pairs is None else [*map(_pair, row.pairs)]
    return fields | {"text": _string(row.text), "pairs": pairs}


def _pair(pair: Pair) -> dict[str, Any]:
    spans = pair.aspect, pair.opinion
    edges = (span and getattr(span, edge) for span in spans for edge in ("start", "end"))
    labels = {name: getattr(pair, name) for name in LABELS}
    return (
        dict(zip(OFFSET_COLUMNS, edges, strict=True))
        | labels
        | {"category": _string(pair.category)}
    )


def _string(value: Any) -> str | None:
    """Half an emoji, which a table cannot hold, becomes one question mark."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None else str(value).encode(errors="replace").decode()


def tidied(rows: pl.DataFrame) -> pl.DataFrame:
    """Strips the fields. Half an emoji, which polars reads as a null character, becomes "?"."""
    return rows.with_columns(
        pl.col("text").str.replace_all("\0", "?", literal=True),
        pl.col(FIELDS).str.strip_chars().replace("", None),
        pl.col(LANGUAGE).str.extract("^([a-z]{2})$"),  # A user's own field may have this name.
    )
