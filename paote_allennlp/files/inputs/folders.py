"""Finds the review files in folders, apart from documentation and this program's own results."""

import logging
import re
from collections.abc import Iterable
from enum import IntEnum
from itertools import islice
from pathlib import Path

from paote_allennlp.errors import DataError
from paote_allennlp.files.inputs.containers import CONTAINERS, ending_of
from paote_allennlp.files.inputs.options import listed
from paote_allennlp.files.text_files import STANDARD_INPUT, lines_in, pieces_of

logger = logging.getLogger(__name__)

_DOCUMENTATION = re.compile(r"(read[ _-]?me|licen[cs]e|changelog|notice|citation)\b", re.I)
_PAIR_TABLE = re.compile(r"opinion_start\b.*\bopinion_end\b")
_REPORT = re.compile(
    r'^\{"title": .*"left_out": |positive_words,negative_words|,theme,topic,problem,'
)
_ERROR_ROW = re.compile(r'\{"line": \d+, "error": ')
_PIECES_TO_TELL = 256


class Stage(IntEnum):
    """How far along the way from reviews to a report a file is."""

    REVIEWS = 0
    RECORDS = 1
    PAIR_TABLE = 2
    REPORT = 3


def files_in(paths: Iterable[Path], with_extracted: bool = True) -> list[Path]:
    """Gives the files themselves, and the review files at any depth of each folder, by name.

    A folder's reports are passed over. Unless `with_extracted`, so are its extractions, if it also
    has raw reviews.
    """
    files: dict[Path, Path] = {}
    for path in paths:
        if path != STANDARD_INPUT and not path.exists():
            raise DataError(f"{path} is not there")
        for file in _review_files(path, with_extracted) if path.is_dir() else [path]:
            files.setdefault(file.resolve(), file)
    return [*files.values()]


def _review_files(folder: Path, with_extracted: bool) -> list[Path]:
    visible = [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file()
        and not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
    ]
    files = [f for f in visible if ending_of(f) in CONTAINERS and not _DOCUMENTATION.match(f.name)]
    if others := sorted({*visible} - {*files}):
        logger.warning("Skipping %d files of other kinds, such as %s", len(others), others[0])
    if not files:
        raise DataError(f"{folder} holds no file of reviews that ends in {', '.join(CONTAINERS)}")
    stages = {file: stage_of(file) for file in files if file.stat().st_size}
    earliest = min(stages.values(), default=Stage.REVIEWS)
    last = max(earliest, Stage.PAIR_TABLE) if with_extracted else earliest
    if results := [file for file, stage in stages.items() if stage > last]:
        names = listed(map(str, results))
        logger.warning("Skipping earlier results, which are read only if named: %s", names)
    return [file for file in files if stages.get(file, last) <= last]


def stage_of(file: Path) -> Stage:
    start = start_of(file)
    if _REPORT.search(start):
        return Stage.REPORT
    if ending_of(file) in ("csv", "parquet") and _PAIR_TABLE.search(start):
        return Stage.PAIR_TABLE
    has_labels = '"opinions": [' in start and '"pairs": [' in start
    is_record = "json" in ending_of(file) and (has_labels or _ERROR_ROW.match(start))
    return Stage.RECORDS if is_record else Stage.REVIEWS


def start_of(file: Path) -> str:
    """Gives a file's header or first record. A fault is left for its reader to explain."""
    try:
        if ending_of(file) == "parquet":
            import pyarrow.parquet  # Here, since it would slow every command's start.

            return ",".join(pyarrow.parquet.read_schema(file).names)
        lines = lines_in(islice(pieces_of(file), _PIECES_TO_TELL))
        return next((line for _, line in lines if line != "["), "")
    except (ValueError, OSError):
        return ""
