"""A bulk run that goes on where a killed one stopped."""

import glob
import hashlib
import json
import logging
import shutil
import uuid
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import version
from itertools import islice, takewhile
from pathlib import Path
from typing import BinaryIO

from paote_allennlp.extraction.extractor import BaseExtractor
from paote_allennlp.files.outputs import publish
from paote_allennlp.files.saving import sole_writer
from paote_allennlp.jobs.bulk import Summary, append_rows
from paote_allennlp.records import ErrorRow, Review

logger = logging.getLogger(__name__)


def job_name(paths: Iterable[Path], settings: object) -> str:
    """Names a job by its files, their state and its settings. A pipe's job is never the same."""
    files = [file for path in paths for file in (sorted(path.rglob("*")) or [path])]
    states = [
        (file.resolve(), file.stat().st_size, file.stat().st_mtime_ns)
        if file.is_file()
        else uuid.uuid4()
        for file in files
        if not file.is_dir()
    ]
    described = repr((version("paote-allennlp"), states, settings))
    return hashlib.sha256(described.encode()).hexdigest()[:16]


def extract_to(
    extractor: BaseExtractor, rows: Iterable[Review | ErrorRow], output: Path, job: str
) -> Summary:
    """Rows gather in a hidden file beside `output`, which appears only once it is whole."""
    output = output.resolve()
    staged = output.with_name(f".{output.name}.{job}.rows")
    with sole_writer(output):
        for other in {*output.parent.glob(f".{glob.escape(output.name)}.{'?' * 16}.rows")} - {
            staged
        }:
            other.unlink()
        staged.touch()
        if output.exists():
            shutil.copymode(output, staged)
        with staged.open("r+b") as file:
            summary = whole_rows(file)
            file.truncate()
            if summary.rows:
                logger.warning("Resuming after %s rows.", f"{summary.rows:,}")
            summary = append_rows(extractor, islice(rows, summary.rows, None), file, summary)
        publish(staged, output)
    return summary


def whole_rows(file: BinaryIO) -> Summary:
    """Counts the rows up to the first that was cut short, and leaves the file's position there."""
    summary, end = Summary(), 0
    with suppress(ValueError):
        for line in takewhile(lambda line: line.endswith(b"\n"), file):
            summary.count(json.loads(line))
            end += len(line)
    file.seek(end)
    return summary
