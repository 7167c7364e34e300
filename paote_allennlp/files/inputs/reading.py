"""From a file's rows to reviews."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from more_itertools import peekable

from paote_allennlp.errors import DataError
from paote_allennlp.files.columns import flattened
from paote_allennlp.files.inputs.containers import numbered_rows
from paote_allennlp.files.inputs.layout import Layout
from paote_allennlp.files.inputs.options import Notes, Numbered, ReadOptions, listed
from paote_allennlp.files.rows import kept_spelling, parse_input, with_kept
from paote_allennlp.files.text_files import name_of
from paote_allennlp.records import ErrorRow, Review

REST_UNREAD = "; the rest of the file cannot be read"
"""Ends the error row that stands for all the rows after a fault."""

_GIVEN_ASPECTS = "in rows with `aspects`, only the opinions of those given aspects were sought"
_ROWS_TO_PREVIEW = 100
_FIELDS_TO_LIST = 1000

Parser = Callable[[Any, Collection[str]], Review]


class FileReader:
    """Gives a review or an error row for each row. A file that cannot be begun raises at once."""

    def __init__(self, path: Path, options: ReadOptions, parse: Parser = parse_input) -> None:
        self._options, self._parse = options, parse
        self.notes: Notes = []
        """What was chosen in order to read the file, for the closing line."""
        whole = replace(options, portion=None)  # Its first rows tell how every portion is laid out.
        rows = peekable(numbered_rows(path, whole, self.notes))
        rows.peek(None)
        self._rows = peekable(_to_the_fault(rows))
        preview = self._rows[:_ROWS_TO_PREVIEW]
        self._missing = _MissingNames(name_of(path), options.required)
        self._missing.look_in(preview)
        # A field may first turn up far down. A file is searched now, and a pipe as it is read.
        if len(preview) < _ROWS_TO_PREVIEW:
            self._missing.refuse()
        elif self._missing.names and path.is_file():
            self._missing.look_in(numbered_rows(path, whole, []))
            self._missing.refuse()
        self._layout = Layout(name_of(path), (row for _, row in preview), options)
        self.notes += self._layout.notes()
        if options.portion:
            self._rows = peekable(_to_the_fault(numbered_rows(path, options, [])))

    def __iter__(self) -> Iterator[Review | ErrorRow]:
        for number, row in self._rows:
            if self._missing.names:
                self._missing.look_in([(number, row)])
            try:
                yield self._review(row)
            except ValueError as error:
                yield ErrorRow(number, str(error))
        self._missing.refuse()

    def _review(self, row: Any) -> Review:
        if isinstance(row, ValueError):
            raise row
        if not isinstance(row, Mapping):
            return self._parse(row, ())
        arranged, sections = self._layout.arranged(row)
        review = with_kept(self._parse(arranged, ()), row, self._options.keep)
        if review.aspects is not None and review.pairs is None and _GIVEN_ASPECTS not in self.notes:
            self.notes.append(_GIVEN_ASPECTS)
        return replace(review, sections=sections) if sections else review


def read(
    path: Path, options: ReadOptions, parse: Parser = parse_input
) -> Iterator[Review | ErrorRow]:
    return iter(FileReader(path, options, parse))


def to_the_end(path: Path, rows: Iterable[Review | ErrorRow]) -> Iterator[Review | ErrorRow]:
    """Passes a file's rows on, but raises if it, or the file it was extracted from, broke off."""
    for row in rows:
        if isinstance(row, ErrorRow) and row.error.endswith(REST_UNREAD):
            raise DataError(f"only a part of the reviews can be had from {path}: {row.error}")
        yield row


def read_whole(path: Path) -> Iterator[Review]:
    """Gives the reviews of a file in which any fault is an error."""
    for row in read(path, ReadOptions()):
        if isinstance(row, ErrorRow):
            raise DataError(f"{path}, line {row.line}: {row.error}")
        yield row


class _MissingNames:
    """Keeps track of the names that the user gave and that no row has had yet."""

    def __init__(self, source: str, names: list[str]) -> None:
        self.names = names
        self._source = source
        self._seen: dict[str, None] | None = None

    def look_in(self, rows: Iterable[Numbered]) -> None:
        for _, row in rows:
            if not self.names:
                return
            if isinstance(row, Mapping | str):
                flat = flattened(row) if isinstance(row, Mapping) else {"text": row}
                self.names = [name for name in self.names if not kept_spelling(flat, name)]
                if len(seen := self._seen or {}) < _FIELDS_TO_LIST:
                    self._seen = seen | dict.fromkeys(flat)

    def refuse(self) -> None:
        if self.names and self._seen is not None:
            raise DataError(
                f"{self._source} has no field named {self.names[0]!r}, among: {listed(self._seen)}"
            )


def _to_the_fault(rows: Iterator[Numbered]) -> Iterator[Numbered]:
    number = 0
    try:
        for number, row in rows:
            yield number, row
    except DataError as error:
        yield number + 1, DataError(f"{error}{REST_UNREAD}")
