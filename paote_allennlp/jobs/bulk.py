"""Extraction from files to a file or a pipe."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from tqdm import tqdm

from paote_allennlp.extraction.extractor import BaseExtractor
from paote_allennlp.files import inputs, json_text
from paote_allennlp.files.inputs.reading import REST_UNREAD
from paote_allennlp.files.rows import is_error_row
from paote_allennlp.files.saving import atomic
from paote_allennlp.files.text_files import name_of
from paote_allennlp.records import SKIPPED, ErrorRow, Review

_FILES_TO_NAME = 10


@dataclass
class Summary:
    rows: int = 0
    errors: int = 0
    skipped: int = 0
    first_error: ErrorRow | None = None
    cut_short: int = 0
    """The number of files that could not be read to their end."""

    def count(self, record: Mapping[str, Any]) -> None:
        self.rows += 1
        self.skipped += SKIPPED in record
        if is_error_row(record):
            self.errors += 1
            self.first_error = self.first_error or ErrorRow(**record)
            self.cut_short += record["error"].endswith(REST_UNREAD)

    def __add__(self, later: "Summary") -> "Summary":
        counts = self.rows + later.rows, self.errors + later.errors, self.skipped + later.skipped
        first_error = self.first_error or later.first_error
        return Summary(*counts, first_error, self.cut_short + later.cut_short)

    def __str__(self) -> str:
        said = f"{self.rows - self.errors - self.skipped:,} of {self.rows:,} rows done."
        if self.skipped:
            said += f" {self.skipped:,} were skipped, since the model does not read their language."
        if self.cut_short:
            said += " Some of the input could not be read at all, and its rows are not counted."
        if first := self.first_error:
            said += (
                f" {self.errors:,} could not be read; the first, line {first.line}: {first.error}"
            )
        return said


class Reading:
    """Gives the rows of several files. As a string, it says which files and columns were read.

    Every file is begun at once, so that any question about one comes before the work.
    """

    def __init__(
        self, files: Sequence[Path], options: inputs.ReadOptions, parse: inputs.Parser
    ) -> None:
        self._open = partial(inputs.FileReader, options=options, parse=parse)
        self._notes: dict[Path, list[str]] = {}
        self._kept_open: dict[Path, inputs.FileReader] = {}
        for path in files:
            reader = self._open(path)
            self._notes[path] = reader.notes
            # Of many files only one is open at a time, but a pipe cannot be opened again.
            if len(files) == 1 or not path.is_file():
                self._kept_open[path] = reader

    def __iter__(self) -> Iterator[Review | ErrorRow]:
        for path in self._notes:
            reader = self._kept_open.pop(path, None) or self._open(path)
            self._notes[path] = reader.notes
            yield from naming(path, reader) if len(self._notes) > 1 else reader

    def __str__(self) -> str:
        alike = defaultdict(list)
        for path, notes in self._notes.items():
            alike["; ".join(notes)].append(name_of(path))
        sentences = []
        for said, names in alike.items():
            more = len(names) - _FILES_TO_NAME
            files = ", ".join(names[:_FILES_TO_NAME]) + f" and {more:,} more" * (more > 0)
            sentences.append(f"Read {files}: {said}." if said else f"Read {files}.")
        return " ".join(sentences)


def naming(file: Path, rows: Iterable[Review | ErrorRow]) -> Iterator[Review | ErrorRow]:
    for row in rows:
        yield replace(row, error=f"{file}: {row.error}") if isinstance(row, ErrorRow) else row


def append_rows(
    extractor: BaseExtractor, rows: Iterable[Review | ErrorRow], file: BinaryIO, summary: Summary
) -> Summary:
    """Extracts the rows into the file, and returns `summary` with their counts added."""
    quiet = True if file.isatty() else None
    with tqdm(unit=" rows", initial=summary.rows, smoothing=0, disable=quiet) as progress:
        for lines, counts in extractor.by_chunk(rows, _encoded):
            file.write(lines)
            summary += counts
            progress.update(counts.rows)
    file.flush()
    return summary


def _encoded(results: Iterable[Review | ErrorRow]) -> tuple[bytes, Summary]:
    records, summary = [row.to_json() for row in results], Summary()
    for record in records:
        summary.count(record)
    return "".join(map(json_text.dumps, records)).encode(), summary


def write_rows(
    extractor: BaseExtractor, rows: Iterable[Review | ErrorRow], output: Path | None
) -> Summary:
    """Writes to standard output if there is no `output`. A file appears only once it is whole."""
    with ExitStack() as stack:
        file = sys.stdout.buffer
        if output:
            file = stack.enter_context(stack.enter_context(atomic(output)).open("wb"))
        return append_rows(extractor, rows, file, Summary())
