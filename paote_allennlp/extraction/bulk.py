"""Extraction from a JSONL file to a JSONL file."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from paote_allennlp.data.files import DataError, atomic, check_line, numbered_lines
from paote_allennlp.data.formats import jsonl
from paote_allennlp.data.records import ErrorRow, Review
from paote_allennlp.extraction.extractor import Extractor


class Summary(NamedTuple):
    rows: int
    errors: int
    first_error: ErrorRow | None

    def __str__(self) -> str:
        done = f"{self.rows - self.errors:,} of {self.rows:,} rows done."
        if not (first := self.first_error):
            return done
        return (
            f"{done} {self.errors:,} could not be read; the first, line {first.line}: {first.error}"
        )


def write_rows(results: Iterable[Review | ErrorRow], output: Path | None) -> Summary:
    """Writes to standard output if there is no `output`. A file appears only once it is whole."""
    rows, errors, first_error = 0, 0, None
    with ExitStack() as stack:
        file = sys.stdout.buffer
        if output:
            file = stack.enter_context(stack.enter_context(atomic(output)).open("wb"))
        for row in tqdm(results, unit=" rows", smoothing=0, disable=None if output else True):
            file.write(jsonl.dumps(row.to_json()).encode())
            rows += 1
            if isinstance(row, ErrorRow):
                errors += 1
                first_error = first_error or row
        file.flush()
    return Summary(rows, errors, first_error)


def read_rows(
    extractor: Extractor, source: Path, keep: Sequence[str]
) -> Iterator[Review | ErrorRow]:
    """One review or error row for each line that is not blank."""
    number = 0
    try:
        for number, line in numbered_lines(source):
            try:
                check_line(line)
                yield extractor.parse(jsonl.loads(line), keep)
            except ValueError as error:
                yield ErrorRow(number, str(error))
    except DataError as error:
        yield ErrorRow(number + 1, str(error))
