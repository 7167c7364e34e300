"""Holds reviews as the rows of a table, which takes a tenth of the memory of their records."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import polars as pl
from more_itertools import chunked

from paote_allennlp.files.rows import MAX_TEXT_LENGTH
from paote_allennlp.files.text_files import opened
from paote_allennlp.records import POLARITIES, SKIPPED, ErrorRow, Pair, Review

FIELDS = ("id", "product", "rating", "date")
SIDES = ("aspect", "opinion")
OFFSETS = tuple(f"{side}_{edge}" for side in SIDES for edge in ("start", "end"))

_LABELS: dict[str, Any] = {
    "polarity": pl.Enum(POLARITIES),
    "category": pl.Categorical(),
    "request": pl.Boolean,
    "score": pl.Float32,
}
_PAIRS = pl.List(pl.Struct(dict.fromkeys(OFFSETS, pl.UInt32) | _LABELS))
_STRINGS = dict.fromkeys(("text", *FIELDS, SKIPPED, "error"), pl.String)
_TERM = pl.Struct({"start": pl.UInt32, "end": pl.UInt32, "text": pl.String})
_STORED_PAIR = (
    dict.fromkeys(SIDES, _TERM) | _LABELS | {"polarity": pl.String, "category": pl.String}
)
_ROWS_AT_ONCE, _BYTES_AT_ONCE = 10_000, 2**24


def frame_of(rows: Iterable[Review | ErrorRow]) -> pl.DataFrame:
    """Gives a row for each review or error row. A raw review's `pairs` are null."""
    schema = _STRINGS | {"pairs": _PAIRS}
    parts = (pl.DataFrame(part, schema) for part in chunked(map(_row, rows), _ROWS_AT_ONCE))
    return _tidy(pl.concat([pl.DataFrame(schema=schema), *parts]))


def frame_of_records(path: Path) -> pl.DataFrame:
    """Reads the JSONL of `paote extract`, many times faster than row by row.

    It raises `ValueError` for any other file, and names no cause.
    """
    schema = _STRINGS | {"pairs": pl.List(pl.Struct(_STORED_PAIR))}
    try:
        return pl.concat(_checked(pl.read_ndjson(part, schema=schema)) for part in _blocks(path))
    except pl.exceptions.PolarsError as error:
        raise ValueError(error) from error


def term(side: str) -> pl.Expr:
    """Gives the words of a pair's aspect or opinion, in a row that has its review's text."""
    start, end = pl.col(f"{side}_start"), pl.col(f"{side}_end")
    return pl.col("text").str.slice(start, end - start)


def _row(row: Review | ErrorRow) -> dict[str, Any]:
    if isinstance(row, ErrorRow):
        return {"error": _string(row.error)}
    fields = {name: _string(row.fields.get(name)) for name in (*FIELDS, SKIPPED)}
    pairs = None if row.pairs is None else [*map(_pair, row.pairs)]
    return fields | {"text": _string(row.text), "pairs": pairs}


def _pair(pair: Pair) -> dict[str, Any]:
    spans = pair.aspect, pair.opinion
    edges = (span and getattr(span, edge) for span in spans for edge in ("start", "end"))
    labels = {name: getattr(pair, name) for name in _LABELS}
    return dict(zip(OFFSETS, edges, strict=True)) | labels | {"category": _string(pair.category)}


def _string(value: Any) -> str | None:
    """Half an emoji, which a table cannot hold, becomes one question mark."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None else str(value).encode(errors="replace").decode()


def _tidy(rows: pl.DataFrame) -> pl.DataFrame:
    # The library reads half an emoji as a null character.
    return rows.with_columns(
        pl.col("text").str.replace_all("\0", "?", literal=True),
        pl.col(FIELDS).str.strip_chars().replace("", None),
    )


def _blocks(path: Path) -> Iterator[bytes]:
    with opened(path) as file:
        while block := file.buffer.read(_BYTES_AT_ONCE) + file.buffer.readline(_BYTES_AT_ONCE):
            yield block


def _checked(records: pl.DataFrame) -> pl.DataFrame:
    """Flattens the pairs of stored records, and raises unless each fits its text."""
    pair = pl.element().struct.field
    flat = pl.struct(
        *(pair(s).struct.field(e).alias(f"{s}_{e}") for s in SIDES for e in ("start", "end")),
        pair("polarity"),
        pair("category").replace("", None),
        pair("request").fill_null(False),
        pair("score"),
        *(pair(side).struct.field("text").alias(side) for side in SIDES),
    )
    rows = records.with_columns(pl.col("pairs").list.eval(flat))
    pairs = rows.select("text", "pairs").explode("pairs", keep_nulls=False).unnest("pairs")
    is_sound = pl.all_horizontal(
        *(term(side).eq_missing(pl.col(side)) for side in SIDES),
        *(
            (pl.col(f"{s}_end") - pl.col(f"{s}_start")).eq_missing(pl.col(s).str.len_chars())
            for s in SIDES
        ),
        pl.col("score").is_between(0, 1),
    )
    is_record = (pl.col("text").str.len_chars() <= MAX_TEXT_LENGTH) & pl.col("pairs").is_not_null()
    is_error = pl.col("text").is_null() & pl.col("error").is_not_null()
    if not (
        pairs.select(is_sound.all()).item()
        and rows.select((is_record | is_error).all(ignore_nulls=False)).item()
    ):
        raise ValueError("a record is not whole")
    kept = pl.struct(pair(name) for name in (*OFFSETS, *_LABELS))
    return _tidy(
        rows.with_columns(
            pl.col("pairs").list.eval(kept).cast(_PAIRS), error=pl.when(is_error).then("error")
        )
    )
