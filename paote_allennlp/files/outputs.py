"""From a finished run's JSONL to the kind of file that the user named."""

import gzip
import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from more_itertools import chunked

from paote_allennlp.errors import DataError
from paote_allennlp.files.pair_tables import (
    OFFSET_COLUMNS,
    PAIR_COLUMNS,
    as_text,
    stored_rows,
    write_csv,
)
from paote_allennlp.files.saving import atomic

_ENDINGS = (".jsonl", ".json", ".ndjson", ".jsonl.gz", ".json.gz", ".csv", ".parquet")
_LAST_COLUMNS = (*PAIR_COLUMNS, *OFFSET_COLUMNS, "context", "error", "text")
_TYPES = {"request": "bool", "score": "double"} | dict.fromkeys(("row", *OFFSET_COLUMNS), "int64")


def check_ending(output: Path) -> None:
    if not output.name.lower().endswith(_ENDINGS):
        raise DataError(f"the output's name must end in one of {', '.join(_ENDINGS)}")
    if output.exists() and not output.is_file():
        raise DataError(f"{output} is not a file")


def publish(staged: Path, output: Path) -> None:
    name = output.name.lower()
    writers = {".csv": _csv, ".parquet": _parquet, ".json": _array, ".json.gz": _gzipped_array}
    writers[".gz"] = _gzip
    write = next((write for ending, write in writers.items() if name.endswith(ending)), None)
    if write is None:
        staged.replace(output)
        return
    with atomic(output) as draft:
        write(staged, draft)
    staged.unlink()


def _gzip(staged: Path, output: Path) -> None:
    with staged.open("rb") as source, gzip.open(output, "wb", compresslevel=6) as target:
        shutil.copyfileobj(source, target)


def _array(staged: Path, output: Path) -> None:
    with output.open("wb") as target:
        target.writelines(_array_lines(staged))


def _gzipped_array(staged: Path, output: Path) -> None:
    with gzip.open(output, "wb", compresslevel=6) as target:
        target.writelines(_array_lines(staged))


def _array_lines(staged: Path) -> Iterator[bytes]:
    yield b"["
    with staged.open("rb") as source:
        for number, line in enumerate(source):
            yield (b",\n" if number else b"\n") + line.rstrip(b"\n")
    yield b"\n]\n"


def _csv(staged: Path, output: Path) -> None:
    write_csv(output, [*_types(staged)], _rows(staged))


def _parquet(staged: Path, output: Path) -> None:
    import pyarrow.parquet  # Here, since it would slow every command's start.

    types = _types(staged)
    schema = pyarrow.schema(types.items())
    with pyarrow.parquet.ParquetWriter(output, schema) as writer:
        for rows in chunked(_rows(staged), 20_000):
            columns = {
                name: [as_text(r.get(name)) if kind == "string" else r.get(name) for r in rows]
                for name, kind in types.items()
            }
            writer.write_table(pyarrow.table(columns, schema))


def _rows(staged: Path) -> Iterator[dict[str, Any]]:
    with staged.open("rb") as file:
        for number, line in enumerate(file, start=1):
            yield from stored_rows(number, json.loads(line))


def _types(staged: Path) -> dict[str, str]:
    """Gives the columns in order, with their types. A rating is a number if every rating is."""
    carried: dict[str, None] = {"row": None}
    is_rated = True
    for row in _rows(staged):
        carried |= dict.fromkeys(name for name in row if name not in _LAST_COLUMNS)
        is_rated &= type(row.get("rating")) in (int, float, type(None))
    types = _TYPES | ({"rating": "double"} if is_rated else {})
    return {name: types.get(name, "string") for name in (*carried, *_LAST_COLUMNS)}
