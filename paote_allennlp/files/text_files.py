"""Reading files line by line, with located errors."""

import csv
import gzip
import io
import json
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from paote_allennlp.errors import DataError

MAX_LINE_LENGTH = 16_000_000
STANDARD_INPUT = Path("-")

_BAD_BYTE = re.compile("[\udc80-\udcff\0]")


@contextmanager
def opened(path: Path, encoding: str | None = None) -> Iterator[TextIO]:
    """Text from a file, a gzipped file or standard input. Bad bytes stay for `check_line`."""
    opener: Callable[..., Any] = gzip.open if path.suffix.lower() == ".gz" else open
    source = os.dup(sys.stdin.fileno()) if path == STANDARD_INPUT else path
    try:
        with opener(source, "rb") as raw:
            encoding = encoding or json.detect_encoding(raw.peek(4)[:4])
            yield io.TextIOWrapper(raw, encoding, errors="surrogateescape")
    except (EOFError, gzip.BadGzipFile, zlib.error, UnicodeDecodeError) as error:
        raise DataError(f"{path} is damaged: {error}") from error


def numbered_lines(
    path: Path, encoding: str | None = None, blank: bool = False
) -> Iterator[tuple[int, str]]:
    """The lines, still unchecked: parse each inside `errors_at_line`."""
    with opened(path, encoding) as file:
        number = 0
        while line := file.readline(MAX_LINE_LENGTH + 1):
            number += 1
            rest = line
            while len(rest) > MAX_LINE_LENGTH and not rest.endswith("\n"):
                rest = file.readline(MAX_LINE_LENGTH + 1)
            if blank or not line.isspace():
                yield number, line.rstrip("\n")


def check_line(line: str) -> None:
    if len(line) > MAX_LINE_LENGTH:
        raise ValueError(f"the line is longer than the limit of {MAX_LINE_LENGTH:,} characters")
    if _BAD_BYTE.search(line):
        raise ValueError("the line is not UTF-8 text; save the file as UTF-8")


@contextmanager
def errors_at_line(path: Path, number: int, line: str = "") -> Iterator[None]:
    """Checks a line, and adds the file's name and the line's number to any fault in it."""
    try:
        check_line(line)
        yield
    except (ValueError, csv.Error) as error:
        raise DataError(f"{path}, line {number}: {error}") from error
