"""Finds the reviews that several files hold, as raw reviews and their extraction do."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from paote_allennlp.records import Review

IS_REVIEW = pl.col("text").is_not_null()

_WHOLE = (pl.col("text"), pl.col("id"), pl.col("product"), pl.col("date"))
_PARAGRAPHS = pl.col("text").str.split("\n\n")


@dataclass
class InputFile:
    """Holds the rows of one input that a report counts."""

    path: Path
    rows: pl.DataFrame
    raw: list[Review]
    """These reviews have no pairs yet. The column `raw` gives a row's place among them."""
    choices: str
    """This sentence names the file, and the columns that were read."""
    overlap: int = 0
    """This many more of its reviews are counted from an extraction in another file."""

    @classmethod
    def of(cls, path: Path, rows: pl.DataFrame, raw: list[Review], choices: str) -> "InputFile":
        is_raw = IS_REVIEW & pl.col("pairs").is_null()
        return cls(
            path, rows.with_columns(raw=pl.when(is_raw).then(is_raw.cum_sum() - 1)), raw, choices
        )

    @property
    def reviews(self) -> pl.DataFrame:
        return self.rows.filter(IS_REVIEW)

    @property
    def is_extraction(self) -> bool:
        return self.rows["pairs"].count() > 0

    def __str__(self) -> str:
        if not self.overlap:
            return self.choices
        overlap = f"{self.overlap:,} of its {self.overlap + len(self.reviews):,} reviews"
        return f"{self.choices} {overlap} are counted from an extraction in another file."


def remove_overlaps(files: Sequence[InputFile]) -> None:
    """Takes out of each file the reviews that an extraction in another file holds."""
    if len(files) < 2:
        return
    raw_files = [file for file in files if not file.is_extraction]
    extracted = files[0].rows.clear()
    for file in sorted((f for f in files if f.is_extraction), key=lambda file: -len(file.rows)):
        if _is_held(file.reviews, extracted, _WHOLE).all():
            file.rows, file.overlap = file.rows.clear(), len(file.reviews)
        else:
            extracted = pl.concat([extracted, file.reviews])
    # The extraction may have read other columns than this run does, and a title with the text.
    for key in (_WHOLE, [_PARAGRAPHS.list.last()], [_PARAGRAPHS.list.first()]):
        for file in raw_files:
            extracted = _remove_held(file, extracted, key)


def _remove_held(file: InputFile, held: pl.DataFrame, key: Sequence[pl.Expr]) -> pl.DataFrame:
    """Lets each held review stand for one of the file's, and returns those that stand for none.

    Unrelated files also share stock phrases, but not half of the smaller one's characters.
    """
    own = file.reviews
    is_held = _is_held(own, held, key)
    shared, *wholes = (
        part.select(key[0].str.len_bytes().cast(pl.Int64).sum()).item()
        for part in (own.filter(is_held), own, held)
    )
    if 2 * shared <= min(wholes):
        return held
    file.rows = own.filter(~is_held)  # Error rows are held too.
    file.overlap += int(is_held.sum())
    return held.filter(~_is_held(held, own, key))


def _is_held(rows: pl.DataFrame, held: pl.DataFrame, key: Sequence[pl.Expr]) -> pl.Series:
    """Tells which rows have an equal one in `held`. Each of those can be used once."""
    own, other = (
        part.select(key=pl.struct(key).hash())
        .select(pl.struct("key", copy=pl.int_range(pl.len()).over("key")).hash())
        .to_series()
        for part in (rows, held)
    )
    return own.is_in(other.implode())
