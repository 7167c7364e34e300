"""CSV and TSV, with whichever separator makes a header."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path

from more_itertools import peekable, spy

from paote_allennlp.errors import DataError
from paote_allennlp.files.inputs.options import Numbered, ReadOptions
from paote_allennlp.files.inputs.table import ROWS_TO_HEADER, likeness, named_rows
from paote_allennlp.files.text_files import MAX_LINE_LENGTH, check_line, numbered_lines

# The first stands in no text, so that a file of one column may hold bare commas.
_SEPARATORS = "\x1f,;\t|"


def rows(path: Path, options: ReadOptions) -> Iterator[Numbered]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
    top, lines = spy(numbered_lines(path, options.encoding, blank=True), 4 * ROWS_TO_HEADER)

    def fit(separator: str) -> tuple[tuple[bool, int], int]:
        found = [cells for _, cells in _cells(top, separator, 0) if isinstance(cells, list)]
        header = max(found, key=lambda cells: likeness(cells, options), default=[])
        return likeness(header, options), len(header)

    separator = max(_SEPARATORS, key=fit)
    return named_rows(str(path), _cells(lines, separator, fit(separator)[1]), options)


def _cells(lines: Iterable[tuple[int, str]], separator: str, width: int) -> Iterator[Numbered]:
    """A stray quote costs at most its own line, and never swallows the rows after it."""
    ahead = peekable(lines)
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        for numbered in ahead:
            taken.append(numbered)
            yield numbered[1] + "\n"

    while ahead:
        taken.clear()
        try:
            try:
                cells = next(
                    csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=True)
                )
            except csv.Error:
                ahead.prepend(*taken[1:])
                del taken[1:]
                cells = taken[0][1].split(separator)
                if len(cells) != width:
                    raise ValueError("a quote is not closed, or not doubled") from None
            for _, line in taken:
                check_line(line)
            yield taken[0][0], cells
        except ValueError as error:
            if isinstance(error, DataError):
                raise
            yield taken[0][0], error
