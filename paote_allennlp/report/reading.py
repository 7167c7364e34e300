"""Reads a report's inputs, which may be raw reviews, extractions, or both."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from paote_allennlp.errors import DataError
from paote_allennlp.files import inputs
from paote_allennlp.files.inputs import ReadOptions
from paote_allennlp.files.rows import is_error_row, parse_input, parse_labelled
from paote_allennlp.records import ErrorRow, Review
from paote_allennlp.report.overlaps import ReviewFile, remove_overlaps
from paote_allennlp.report.stored_tables import is_table_of_pairs, records_in


def read_once(paths: Sequence[Path], reading: ReadOptions) -> list[ReviewFile]:
    """Reads each file, and leaves out the reviews that an extraction in another file holds.

    Where raw reviews stand beside extractions, the named columns are those of the raw reviews.
    """
    extractions = {path for path in paths if reading.columns and _is_extraction(path)}
    if len(extractions) == len(paths):
        extractions = set()
    files = [
        _read_beside_raw(path, reading) if path in extractions else _read(path, reading)
        for path in paths
    ]
    remove_overlaps(files)
    return files


def _is_extraction(path: Path) -> bool:
    if is_table_of_pairs(path):
        return True
    with suppress(DataError):
        for row in inputs.read(path, ReadOptions(), _parse) if path.is_file() else ():
            if isinstance(row, Review):
                return row.pairs is not None
    return False


def _read_beside_raw(path: Path, reading: ReadOptions) -> ReviewFile:
    file = _read(path, ReadOptions())
    for role in sorted(reading.columns.keys() - {"text"}):
        if not any(role in review.fields for review in file.reviews):
            raise DataError(
                f"{path} was extracted without --{role}-column. "
                "Extract it again with that option, or name only the raw reviews"
            )
    return file


def _read(path: Path, reading: ReadOptions) -> ReviewFile:
    if is_table_of_pairs(path):
        return ReviewFile(path, [*_stored_reviews(path, reading)])
    return ReviewFile(path, [*inputs.read(path, reading, _parse)])


def _stored_reviews(path: Path, reading: ReadOptions) -> Iterator[Review | ErrorRow]:
    """The offsets of a table's pairs count in its own column `text`, so no other can be named."""
    columns = {role: name for role, name in reading.columns.items() if role != "text"}
    for number, record in enumerate(records_in(path), start=1):
        if is_error_row(record):
            yield ErrorRow(**record)
            continue
        if missing := [name for name in columns.values() if name not in record]:
            raise DataError(f"{path} has no field {missing[0]!r}, among: {', '.join(record)}")
        try:
            yield _parse(record | {role: record[name] for role, name in columns.items()}, ())
        except ValueError as error:
            raise DataError(f"{path}, review {number}: {error}") from error


def _parse(row: Any, keep: Collection[str]) -> Review:
    if is_error_row(row):
        raise ValueError(row["error"])
    if isinstance(row, Mapping) and isinstance(row.get("pairs"), list):
        # A report counts only pairs, and checking the other terms would take as long again.
        return parse_labelled({**row, "aspects": None, "opinions": None})
    return parse_input(row)
