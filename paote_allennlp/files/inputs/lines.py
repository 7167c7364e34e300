"""JSON and plain text. Each is read in one pass, since a pipe cannot be opened twice."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

from more_itertools import spy

from paote_allennlp.errors import DataError
from paote_allennlp.files import json_text
from paote_allennlp.files.columns import flattened
from paote_allennlp.files.inputs.document import Document, has_text, is_review
from paote_allennlp.files.inputs.options import Notes, Numbered, ReadOptions
from paote_allennlp.files.text_files import check_line, lines_in, pieces_of

_JSON = re.compile(r'\s*(\[\s*)?\{\s*["}]|\s*\[\s*("[^"]*"\s*,|\]\s*$)')
_PIECES_TO_TELL = 16


def json_rows(path: Path, options: ReadOptions, notes: Notes | None = None) -> Iterator[Numbered]:
    first, length, offset = options.portion or (1, math.inf, 0)
    rows = _each(pieces_of(path, options.encoding, offset), json_text.loads)
    return ((first + number - 1, row) for number, row in takewhile(lambda r: r[0] <= length, rows))


def text_rows(path: Path, options: ReadOptions, notes: Notes) -> Iterator[Numbered]:
    return _text_rows(pieces_of(path, options.encoding), notes)


def json_or_text_rows(path: Path, options: ReadOptions, notes: Notes) -> Iterator[Numbered]:
    """Reads a pipe, which has no name to go by."""
    first, pieces = spy(pieces_of(path, options.encoding), _PIECES_TO_TELL)
    if _JSON.match("".join(first)):
        return _json_rows(path, pieces, options, notes)
    return _text_rows(pieces, notes)


def json_rows_or_document(path: Path, options: ReadOptions, notes: Notes) -> Iterator[Numbered]:
    """The rows of a document are numbered by their place in it, not by their line."""
    return _json_rows(path, pieces_of(path, options.encoding), options, notes)


def records(path: Path) -> Iterator[Numbered]:
    """Reads this program's own output, which is JSONL or one array. Any fault is an error."""
    first, pieces = spy(pieces_of(path), _PIECES_TO_TELL)
    rows = _each(pieces, json_text.loads)
    if "".join(first).lstrip().startswith("["):
        rows = enumerate(Document(path, pieces, ReadOptions(), []).rows(), start=1)
    for number, row in rows:
        if isinstance(row, ValueError):
            raise DataError(f"{path}, line {number}: {row}")
        yield number, row


def _json_rows(
    path: Path, pieces: Iterable[str], options: ReadOptions, notes: Notes
) -> Iterator[Numbered]:
    first, pieces = spy(pieces, _PIECES_TO_TELL)
    if _is_document([line for _, line in lines_in(first)], options):
        return enumerate(Document(path, pieces, options, notes).rows(), start=1)
    return _each(pieces, json_text.loads)


def _is_document(lines: list[str], options: ReadOptions) -> bool:
    """In JSONL each line is a row, so a damaged one costs only itself."""
    if not lines or not lines[0].lstrip().startswith(("[", "{")):
        return False
    if lines[0].lstrip().startswith("[") or lines[0].rstrip().endswith(("[", "{", ":")):
        return True
    objects = []
    for line in lines:
        with suppress(ValueError):
            objects.append(json_text.loads(line))
    if len(lines) > 1 and any(is_review(row, options) for row in objects):
        return False
    values = (
        value for row in objects if isinstance(row, dict) for value in flattened(row).values()
    )
    items = (item for value in values if isinstance(value, list) for item in value)
    return len(objects) < 2 or any(has_text(item, options) for item in items)


def _text_rows(pieces: Iterable[str], notes: Notes) -> Iterator[Numbered]:
    notes.append("one review to a line")
    return _each(pieces, str)


def _each(pieces: Iterable[str], parse: Callable[[str], Any]) -> Iterator[Numbered]:
    for number, line in lines_in(pieces):
        try:
            check_line(line)
            yield number, parse(line)
        except ValueError as error:
            yield number, error
