"""Reading files line by line with located errors, and writing them all or nothing."""

import csv
import gzip
import io
import json
import os
import re
import shutil
import sys
import tempfile
import uuid
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from filelock import FileLock, Timeout

MAX_LINE_LENGTH = 16_000_000
STANDARD_INPUT = Path("-")

_BAD_BYTE = re.compile("[\udc80-\udcff\0]")


class DataError(ValueError):
    """A fault in the user's input. The message says where it is and what is wrong."""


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
    """The lines, still unchecked: parse each inside `located`."""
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
def located(path: Path, number: int, line: str = "") -> Iterator[None]:
    """Checks a line, and adds the file's name and the line's number to any fault in it."""
    try:
        check_line(line)
        yield
    except (ValueError, csv.Error) as error:
        raise DataError(f"{path}, line {number}: {error}") from error


def refuse_to_overwrite(output: str | Path, *inputs: str | Path) -> None:
    """Raises if `output` is one of the inputs, under any name."""
    if not os.path.isfile(output):
        return
    for source in inputs:
        file = sys.stdin.fileno() if Path(source) == STANDARD_INPUT else source
        if os.path.exists(file) and os.path.samefile(file, output):
            raise DataError(f"{output} is also an input; choose another output file")


def refuse_existing(folder: Path) -> None:
    if folder.exists():
        raise DataError(f"{folder} already exists; name a new folder")


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Gives a draft to write. It replaces `path` only when the block ends without an error."""
    if path.exists() and not path.is_file():
        yield path  # A pipe or a device cannot be replaced.
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        draft.touch()
        if path.exists():
            shutil.copymode(path, draft)
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def alone_at(output: Path) -> Iterator[None]:
    output.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(output.with_name(f".{output.name}.lock"), timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise DataError(f"another job is writing {output}") from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows cannot remove a file that is open.
            Path(lock.lock_file).unlink()
        lock.release()


def claim(folder: Path, job: str) -> None:
    """A folder resumes the job that began it, and no other."""
    record = folder / "_JOB"
    if any(folder.glob("*")) and not (record.exists() and record.read_text() == job):
        raise DataError(f"{folder} holds other work; name a new folder")
    with atomic(record) as draft:
        draft.write_text(job)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Gives an empty folder to fill. It becomes `path` only if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        yield draft
        draft.rename(path)
