"""Reading files line by line, with located errors."""

import csv
import gzip
import io
import json
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from paote_allennlp.errors import DataError

MAX_LINE_LENGTH = 16_000_000
STANDARD_INPUT = Path("-")

OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"

_PACKED = {
    OLD_WORKBOOK: "is an old .xls workbook, or has a password; save it as a plain .xlsx or as CSV",
    b"PK\x03\x04": "is a zip archive; unpack it and name the file inside. "
    "If it is a workbook, end its name in .xlsx",
}
_PIECE = 2**14
_BAD_BYTE = re.compile("[\udc80-\udcff\0]")


def name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


@contextmanager
def opened(path: Path, encoding: str | None = None, offset: int = 0) -> Iterator[TextIO]:
    """Opens a file, a gzipped file or standard input as text. Bad bytes stay for `check_line`."""
    opener: Callable[..., Any] = gzip.open if path.suffix.lower() == ".gz" else open
    source = os.dup(sys.stdin.fileno()) if path == STANDARD_INPUT else path
    try:
        with opener(source, "rb") as raw:
            refuse_packed(path, raw.peek(4))
            encoding = encoding or json.detect_encoding(raw.peek(4)[:4])
            if offset:
                raw.seek(offset)
            yield io.TextIOWrapper(raw, encoding, errors="surrogateescape")
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise DataError(f"{path} is damaged: {error}") from error
    except UnicodeError as error:
        advice = "; give --encoding utf-16-le or utf-16-be, or none" * ("BOM" in str(error))
        raise DataError(f"{path} is damaged, or is not {encoding}: {error}{advice}") from error


def refuse_packed(path: Path, start: bytes, kinds: Iterable[bytes] = _PACKED) -> None:
    """Raises if a file's first bytes are those of a zip archive or an old workbook."""
    if start[:4] in kinds:
        raise DataError(f"{path} {_PACKED[start[:4]]}")


def pieces_of(path: Path, encoding: str | None = None, offset: int = 0) -> Iterator[str]:
    """Yields the lines with their ends, a very long one in several pieces."""
    with opened(path, encoding, offset) as file:
        size = min(_PIECE, MAX_LINE_LENGTH + 1)
        piece = file.readline(size).removeprefix("\ufeff")
        while piece:
            yield piece
            piece = file.readline(size)


def lines_in(pieces: Iterable[str], blank: bool = False) -> Iterator[tuple[int, str]]:
    """Numbers the lines. Of one past the limit, it keeps only enough for `check_line` to see."""
    pieces = iter(pieces)
    for number, piece in enumerate(pieces, start=1):
        line = piece
        while not piece.endswith("\n") and (piece := next(pieces, "")):
            if len(line) <= MAX_LINE_LENGTH:
                line += piece
        if blank or not line.isspace():
            yield number, line.rstrip("\n")


def numbered_lines(
    path: Path, encoding: str | None = None, blank: bool = False
) -> Iterator[tuple[int, str]]:
    """Yields the lines, still unchecked: parse each inside `errors_at_line`."""
    return lines_in(pieces_of(path, encoding), blank)


def check_line(line: str, advice: str = "save the file as UTF-8") -> None:
    if len(line) > MAX_LINE_LENGTH:
        raise ValueError(f"the line is longer than the limit of {MAX_LINE_LENGTH:,} characters")
    if _BAD_BYTE.search(line):
        raise ValueError(f"the line is not UTF-8 text; {advice}")


@contextmanager
def errors_at_line(path: Path, number: int, line: str = "") -> Iterator[None]:
    """Checks a line, and adds the file's name and the line's number to any fault in it."""
    try:
        check_line(line)
        yield
    except (ValueError, csv.Error) as error:
        raise DataError(f"{path}, line {number}: {error}") from error
