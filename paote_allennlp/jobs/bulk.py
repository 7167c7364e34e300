"""Extraction from files to a file or a pipe."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

from tqdm import tqdm

from paote_allennlp.files import inputs, json_text
from paote_allennlp.files.rows import is_error_row
from paote_allennlp.files.saving import atomic
from paote_allennlp.records import SKIPPED, ErrorRow, Review


@dataclass
class Summary:
    rows: int = 0
    errors: int = 0
    skipped: int = 0
    first_error: ErrorRow | None = None

    def count(self, record: Mapping[str, Any]) -> None:
        self.rows += 1
        self.skipped += SKIPPED in record
        if is_error_row(record):
            self.errors += 1
            self.first_error = self.first_error or ErrorRow(**record)

    def __add__(self, later: "Summary") -> "Summary":
        counts = self.rows + later.rows, self.errors + later.errors, self.skipped + later.skipped
        return Summary(*counts, self.first_error or later.first_error)

    def __str__(self) -> str:
        said = f"{self.rows - self.errors - self.skipped:,} of {self.rows:,} rows done."
        if self.skipped:
            said += f" {self.skipped:,} were skipped, since they are not in the model's language."
        if first := self.first_error:
            said += (
                f" {self.errors:,} could not be read; the first, line {first.line}: {first.error}"
            )
        return said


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
        file.write(json_text.dumps(record := row.to_json()).encode())
        summary.count(record)
    file.flush()
    return summary


def write_rows(results: Iterable[Review | ErrorRow], output: Path | None) -> Summary:
    """Writes to standard output if there is no `output`. A file appears only once it is whole."""
    with ExitStack() as stack:
        file = sys.stdout.buffer
        if output:
            file = stack.enter_context(stack.enter_context(atomic(output)).open("wb"))
        return append_rows(results, file, Summary())
