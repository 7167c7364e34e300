"""Reads a report's inputs, which may be raw reviews, extractions, or both."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from paote_allennlp.errors import DataError
from paote_allennlp.files.inputs import ReadOptions
from paote_allennlp.files.inputs.containers import ending_of
from paote_allennlp.files.inputs.folders import Stage, stage_of
from paote_allennlp.files.inputs.options import listed
from paote_allennlp.files.inputs.reading import REST_UNREAD, to_the_end
from paote_allennlp.files.rows import is_error_row, kept_spelling, parse_input, parse_labelled
from paote_allennlp.jobs.bulk import Reading
from paote_allennlp.records import ErrorRow, Review
from paote_allennlp.report.frames import frame_of
from paote_allennlp.report.overlaps import InputFile, remove_overlaps
from paote_allennlp.report.stored_records import frame_of_records
from paote_allennlp.report.stored_tables import is_table_of_pairs, records_in

_ROWS_TO_COMPARE = 200


class Inputs(NamedTuple):
    rows: pl.DataFrame
    raw: list[list[Review]]
    """These have no pairs yet. The columns `file` and `raw` give a row's place among them."""
    descriptions: list[str]


def read_together(paths: Sequence[Path], reading: ReadOptions) -> Inputs:
    """Reads each file, and leaves out the reviews that an extraction in another file holds.

    Where raw reviews stand beside extractions, `reading` describes the raw reviews.
    """
    is_raw = {path: not path.is_file() or stage_of(path) == Stage.REVIEWS for path in paths}
    has_raw = any(is_raw.values())
    files = [
        _read_beside_raw(path, reading) if has_raw and not is_raw[path] else _read(path, reading)
        for path in paths
    ]
    remove_overlaps(files)
    rows = pl.concat(file.rows.with_columns(file=pl.lit(n)) for n, file in enumerate(files))
    return Inputs(rows, [file.raw for file in files], [*map(str, files)])


def _read_beside_raw(path: Path, reading: ReadOptions) -> InputFile:
    file = _read(path, ReadOptions())
    for role in sorted(reading.columns.keys() - {"text"}):
        if file.rows[role].is_null().all():
            raise DataError(
                f"{path} was extracted without --{role}-column. "
                "Extract it again with that option, or name only the raw reviews"
            )
    return file


def _read(path: Path, reading: ReadOptions) -> InputFile:
    if is_table_of_pairs(path):
        stored = to_the_end(path, _stored_rows(path, reading))
        return InputFile.of(path, frame_of(stored), [], f"Read {path}: a table of pairs.")
    if path.is_file() and not reading.named and "json" in ending_of(path):
        with suppress(ValueError):  # Reading it row by row will name any fault.
            return _read_records(path, reading)
    rows = Reading([path], reading, _parse)
    raw: list[Review] = []
    return InputFile.of(path, frame_of(_noting_raw(to_the_end(path, rows), raw)), raw, str(rows))


def _read_records(path: Path, reading: ReadOptions) -> InputFile:
    """Reads an extraction in bulk, if that gives what reading its first rows one by one does."""
    rows = Reading([path], reading, _parse)
    if not (first := frame_of(islice(rows, _ROWS_TO_COMPARE)))["pairs"].count():
        raise ValueError("the reviews are raw")
    frame = frame_of_records(path, lambda row: _parse(row, ()))
    if not frame.head(_ROWS_TO_COMPARE).equals(first):
        raise ValueError("the file is not as `paote extract` writes it")
    if frame["error"].str.ends_with(REST_UNREAD).any():
        raise ValueError("the extraction broke off")
    return InputFile.of(path, frame, [], str(rows))


def _noting_raw(
    rows: Iterable[Review | ErrorRow], raw: list[Review]
) -> Iterator[Review | ErrorRow]:
    for row in rows:
        if isinstance(row, Review) and row.pairs is None:
            raw.append(row)
        yield row


def _stored_rows(path: Path, reading: ReadOptions) -> Iterator[Review | ErrorRow]:
    """Yields a table's reviews. Their offsets count in its own `text`, so no other can be named."""
    names = {role: names[0] for role, names in reading.named.items() if role != "text"}
    for number, record in enumerate(records_in(path), start=1):
        if is_error_row(record):
            yield ErrorRow(**record)
            continue
        for role, name in names.items():
            if not (spelling := kept_spelling(record, name)):
                raise DataError(f"{path} has no field named {name!r}, among: {listed(record)}")
            record[role] = record[spelling]
        try:
            yield _parse(record, ())
        except ValueError as error:
            raise DataError(f"{path}, review {number}: {error}") from error


def _parse(row: Any, keep: Collection[str]) -> Review:
    if is_error_row(row):
        raise ValueError(row["error"])
    if isinstance(row, Mapping) and isinstance(row.get("pairs"), list):
        # A report counts only pairs, and checking the other terms would take as long again.
        return parse_labelled({**row, "aspects": None, "opinions": None})
    return parse_input(row)
