"""Writes files and folders whole or not at all, and never over other work."""

import os
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from paote_allennlp.errors import DataError
from paote_allennlp.files.text_files import STANDARD_INPUT


def refuse_to_overwrite(output: str | Path, *inputs: str | Path) -> None:
    """Raises a `DataError` if `output` is one of the inputs, under any name."""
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
def sole_writer(output: Path) -> Iterator[None]:
    """Locks an output for the block, and raises a `DataError` if another job has the lock."""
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
    """Marks a folder as one job's, and refuses a folder that holds any other work."""
    record = folder / "_JOB"
    if any(folder.glob("*")) and not (record.exists() and record.read_text() == job):
        raise DataError(f"{folder} holds other work; name a new folder")
    with atomic(record) as draft:
        draft.write_text(job)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Gives an empty folder to fill. It becomes `path` only if the block ends without an error."""
    draft = path.with_name(f".{path.name}.partial")
    with sole_writer(path):
        shutil.rmtree(draft, ignore_errors=True)  # A killed job's.
        draft.mkdir()
        try:
            yield draft
            draft.rename(path)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
