"""Divides a large file into portions that can be read side by side."""

import codecs
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from paote_allennlp.files.inputs.containers import ending_of
from paote_allennlp.files.inputs.options import Portion, ReadOptions
from paote_allennlp.files.text_files import opened

PORTION_BYTES, PORTION_ROWS = 2**24, 40_000


def in_portions(path: Path, options: ReadOptions) -> list[ReadOptions]:
    """Gives the options that read each portion. Only Parquet and plain JSONL have more than one."""
    container, portions = options.container or ending_of(path), []
    if container == "parquet":
        portions = [*_parquet_portions(path)]
    elif container in ("jsonl", "ndjson") and _is_plain_utf_8(path, options):
        portions = [*_line_portions(path)]
    return (
        [replace(options, portion=portion) for portion in portions] if portions[1:] else [options]
    )


def _is_plain_utf_8(path: Path, options: ReadOptions) -> bool:
    with opened(path, options.encoding) as file:
        is_utf_8 = codecs.lookup(file.encoding).name.startswith("utf-8")
    return is_utf_8 and path.suffix.lower() != ".gz"


def _line_portions(path: Path) -> Iterator[Portion]:
    first, offset = 1, 0
    with path.open("rb") as file:
        while block := file.read(PORTION_BYTES) + file.readline():
            yield Portion(first, lines := len(block.splitlines()), offset)
            first, offset = first + lines, offset + len(block)


def _parquet_portions(path: Path) -> Iterator[Portion]:
    import pyarrow.parquet  # Here, since it would slow every command's start.

    rows = pyarrow.parquet.read_metadata(path).num_rows
    return (Portion(first, PORTION_ROWS) for first in range(1, rows + 1, PORTION_ROWS))
