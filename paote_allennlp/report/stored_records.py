"""Reads the JSONL of `paote extract` in bulk, which is many times faster than row by row."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import polars as pl

from paote_allennlp.files import json_text
from paote_allennlp.files.pair_tables import OFFSET_COLUMNS
from paote_allennlp.files.rows import MAX_TEXT_LENGTH
from paote_allennlp.files.text_files import opened
from paote_allennlp.records import Review
from paote_allennlp.report.frames import (
    FIELDS,
    LABELS,
    PAIRS,
    SIDES,
    STRINGS,
    frame_of,
    term,
    tidied,
)

_TERM = pl.Struct({"start": pl.UInt32, "end": pl.UInt32, "text": pl.String})
_PAIR = dict.fromkeys(SIDES, _TERM) | LABELS | {"polarity": pl.String, "category": pl.String}
_SCHEMA = STRINGS | {"pairs": pl.List(pl.Struct(_PAIR))}
_BYTES_AT_ONCE = 2**24


def frame_of_records(path: Path, parse: Callable[[Any], Review]) -> pl.DataFrame:
    """Gives the table of the reviews that `parse` would read.

    It raises `ValueError` for a file that is in any way unusual, and names no cause.
    """
    try:
        return pl.concat(_frame(block, parse) for block in _blocks(path))
    except pl.exceptions.PolarsError as error:
        raise ValueError(error) from error


def _blocks(path: Path) -> Iterator[bytes]:
    with opened(path) as file:
        while block := file.buffer.read(_BYTES_AT_ONCE) + file.buffer.readline(_BYTES_AT_ONCE):
            yield block


def _frame(block: bytes, parse: Callable[[Any], Review]) -> pl.DataFrame:
    records = pl.read_ndjson(block, schema=_SCHEMA)
    rows = records.with_columns(
        pl.col("pairs").list.eval(_flat_pair()),
        error=pl.when(pl.col("text").is_null()).then("error"),
    )
    if not _is_whole(rows):
        raise ValueError("a record is not whole")
    kept = pl.struct(pl.element().struct.field(name) for name in (*OFFSET_COLUMNS, *LABELS))
    rows = tidied(rows.with_columns(pl.col("pairs").list.eval(kept).cast(PAIRS)))

    # A field that seems to be missing may have another name, so each sort of row is tried.
    reviews = rows.with_row_index().filter(pl.col("error").is_null())
    tried = reviews.filter(pl.struct(pl.col(FIELDS).is_null()).is_last_distinct())
    lines = [*filter(bytes.strip, block.split(b"\n"))]
    parsed = frame_of(parse(json_text.loads(lines[number].decode())) for number in tried["index"])
    if not parsed.equals(tried.drop("index")):
        raise ValueError("a record has other fields")
    return rows


def _flat_pair() -> pl.Expr:
    pair = pl.element().struct.field
    return pl.struct(
        *(pair(s).struct.field(e).alias(f"{s}_{e}") for s in SIDES for e in ("start", "end")),
        *(pair(side).struct.field("text").alias(side) for side in SIDES),
        pair("polarity"),
        pair("category").replace("", None),
        pair("request").fill_null(False),
        pair("score"),
    )


def _is_whole(rows: pl.DataFrame) -> bool:
    """Tells whether each row is an error row, or a review whose pairs fit its text."""

    def fits(side: str) -> pl.Expr:
        width, length = (
            pl.col(f"{side}_end") - pl.col(f"{side}_start"),
            pl.col(side).str.len_chars(),
        )
        return term(side).eq_missing(pl.col(side)) & width.eq_missing(length) & (length > 0)

    pairs = rows.select("text", "pairs").explode("pairs", keep_nulls=False).unnest("pairs")
    is_sound = pl.all_horizontal(*map(fits, SIDES), pl.col("score").is_between(0, 1))
    is_review = (pl.col("text").str.len_chars() <= MAX_TEXT_LENGTH) & pl.col("pairs").is_not_null()
    is_row = is_review | pl.col("error").is_not_null()
    return (
        pairs.select(is_sound.all()).item() and rows.select(is_row.all(ignore_nulls=False)).item()
    )
