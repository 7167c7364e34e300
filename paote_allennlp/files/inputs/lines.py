"""JSON and plain text."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

import ijson
from more_itertools import spy

from paote_allennlp.errors import DataError
from paote_allennlp.files import json_text
from paote_allennlp.files.inputs.options import Numbered, ReadOptions
from paote_allennlp.files.text_files import MAX_LINE_LENGTH, check_line, numbered_lines, opened

_MAX_DEPTH = 200
_OBJECT = re.compile(r'\s*\{\s*["}]')


def json_rows(path: Path, options: ReadOptions) -> Iterator[Numbered]:
    return _each(numbered_lines(path, options.encoding), json_text.loads)


def text_rows(path: Path, options: ReadOptions) -> Iterator[Numbered]:
    return _each(numbered_lines(path, options.encoding), str)


def json_or_text_rows(path: Path, options: ReadOptions) -> Iterator[Numbered]:
    """For a pipe, which has no name to go by."""
    first, lines = spy(numbered_lines(path, options.encoding))
    return _each(lines, json_text.loads if first and _OBJECT.match(first[0][1]) else str)


def json_rows_or_array(path: Path, options: ReadOptions) -> Iterator[Numbered]:
    """An array's rows are numbered by their place in it."""
    with opened(path, options.encoding) as file:
        if not path.is_file() or not file.read(1024).lstrip().startswith("["):
            yield from json_rows(path, options)
            return
    with opened(path, options.encoding) as file:
        try:
            events = ijson.parse(_bounded_events(path, file))
            yield from enumerate(ijson.items(events, "item"), 1)
        except (ijson.JSONError, UnicodeError) as error:
            cause = " ".join(str(error).split())
            raise DataError(f"{path} is not a whole JSON array in UTF-8: {cause:.120}") from error


def _bounded_events(path: Path, file: TextIO) -> Iterator[tuple[str, Any]]:
    """ijson has no limits, and its cost grows with the square of a string's length or the depth."""
    depth = length = 0

    def chunks() -> Iterator[bytes]:
        nonlocal length
        while text := file.read(2**16):
            if (length := length + len(text)) > MAX_LINE_LENGTH:
                raise DataError(f"{path} has an item of over {MAX_LINE_LENGTH:,} characters")
            yield text.encode(errors="surrogateescape")

    for event, value in ijson.basic_parse(ijson.from_iter(chunks()), use_float=True):
        depth += event.startswith("start_") - event.startswith("end_")
        if depth > _MAX_DEPTH:
            raise DataError(f"{path} is nested more than {_MAX_DEPTH} levels deep")
        length *= depth > 1
        yield event, value


def _each(lines: Iterable[tuple[int, str]], parse: Callable[[str], Any]) -> Iterator[Numbered]:
    for number, line in lines:
        try:
            check_line(line)
            yield number, parse(line)
        except ValueError as error:
            yield number, error
