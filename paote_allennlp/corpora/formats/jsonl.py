"""Reads and writes our own records, one JSON object to a line."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from paote_allennlp.files.inputs.lines import records
from paote_allennlp.files.json_text import dumps
from paote_allennlp.files.rows import is_error_row, parse_labelled
from paote_allennlp.files.saving import atomic
from paote_allennlp.files.text_files import errors_at_line
from paote_allennlp.records import Review

logger = logging.getLogger(__name__)


def recognises(line: str) -> bool:
    return line.lstrip().startswith("{") and "####" not in line.rpartition('"')[2]


def read(path: Path) -> Iterator[Review]:
    """An extraction's error rows hold no review, and are left out."""
    errors = 0
    for number, row in records(path):
        with errors_at_line(path, number):
            if is_error_row(row):
                errors += 1
            else:
                yield replace(parse_labelled(row), line=number)
    if errors:
        logger.warning("%s: %d error rows are left out", path, errors)


def write(path: Path, reviews: Iterable[Review]) -> None:
    with atomic(path) as draft:
        draft.write_bytes("".join(dumps(review.to_json()) for review in reviews).encode())
