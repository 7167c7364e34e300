"""JSON and plain text."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import ijson
from more_itertools import spy

from paote_allennlp.data import json_text
from paote_allennlp.data.files import DataError, check_line, numbered_lines, opened
from paote_allennlp.data.inputs.options import Numbered, ReadOptions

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
        chunks = (
            text.encode(errors="surrogateescape") for text in iter(lambda: file.read(2**16), "")
        )
        try:
            yield from enumerate(ijson.items(ijson.from_iter(chunks), "item", use_float=True), 1)
        except (ijson.JSONError, UnicodeError) as error:
            cause = " ".join(str(error).split())
            raise DataError(f"{path} is not a whole JSON array in UTF-8: {cause:.120}") from error


def _each(lines: Iterable[tuple[int, str]], parse: Callable[[str], Any]) -> Iterator[Numbered]:
    for number, line in lines:
        try:
            check_line(line)
            yield number, parse(line)
        except ValueError as error:
            yield number, error
