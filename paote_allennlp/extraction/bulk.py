"""Extraction from files to a file or a pipe."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from tqdm import tqdm

from paote_allennlp.data import inputs, json_text
from paote_allennlp.data.files import atomic
from paote_allennlp.data.records import ErrorRow, Review


@dataclass
class Summary:
    rows: int = 0
    errors: int = 0
    first_error: ErrorRow | None = None

    def count(self, error: ErrorRow | None) -> None:
        self.rows += 1
        self.errors += error is not None
        self.first_error = self.first_error or error

    def __str__(self) -> str:
        done = f"{self.rows - self.errors:,} of {self.rows:,} rows done."
        if not (first := self.first_error):
            return done
        return (
            f"{done} {self.errors:,} could not be read; the first, line {first.line}: {first.error}"
        )


def read_files(
    files: Sequence[Path], options: inputs.ReadOptions, parse: inputs.Parser
) -> Iterator[Review | ErrorRow]:
    """With several files, each is begun once beforehand, and an error row names its own."""
    if len(files) == 1:
        return inputs.read(files[0], options, parse)
    for file in filter(Path.is_file, files):
        inputs.read(file, options, parse)
    return (row for file in files for row in naming(file, inputs.read(file, options, parse)))


def naming(file: Path, rows: Iterable[Review | ErrorRow]) -> Iterator[Review | ErrorRow]:
    for row in rows:
        yield replace(row, error=f"{file}: {row.error}") if isinstance(row, ErrorRow) else row


def append_rows(results: Iterable[Review | ErrorRow], file: BinaryIO, summary: Summary) -> Summary:
    quiet = True if file.isatty() else None
    for row in tqdm(results, unit=" rows", initial=summary.rows, smoothing=0, disable=quiet):
        file.write(json_text.dumps(row.to_json()).encode())
        summary.count(row if isinstance(row, ErrorRow) else None)
    file.flush()
    return summary


def write_rows(results: Iterable[Review | ErrorRow], output: Path | None) -> Summary:
    """Writes to standard output if there is no `output`. A file appears only once it is whole."""
    with ExitStack() as stack:
        file = sys.stdout.buffer
        if output:
            file = stack.enter_context(stack.enter_context(atomic(output)).open("wb"))
        return append_rows(results, file, Summary())
