"""Chooses the reader for a file."""

from collections.abc import Callable, Iterator
from pathlib import Path

from paote_allennlp.errors import DataError
from paote_allennlp.files.inputs import delimited, lines, parquet, workbook
from paote_allennlp.files.inputs.options import Notes, Numbered, ReadOptions
from paote_allennlp.files.text_files import STANDARD_INPUT, refuse_packed

CONTAINERS: dict[str, Callable[[Path, ReadOptions, Notes], Iterator[Numbered]]] = {
    "jsonl": lines.json_rows,
    "ndjson": lines.json_rows,
    "json": lines.json_rows_or_document,
    "csv": delimited.rows,
    "tsv": delimited.rows,
    "xlsx": workbook.rows,
    "parquet": parquet.rows,
    "txt": lines.text_rows,
}
_OTHER_SPREADSHEETS = ("xls", "xlsb", "xlsm", "ods", "numbers")


def ending_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix.lstrip(".")


def numbered_rows(path: Path, options: ReadOptions, notes: Notes) -> Iterator[Numbered]:
    container = options.container or ending_of(path)
    is_pipe = path == STANDARD_INPUT or not (path.is_file() or path.is_dir())
    if container in ("xlsx", "parquet") and path == STANDARD_INPUT:
        raise DataError(f"{container} cannot be read from a pipe; name the file")
    if container in CONTAINERS or is_pipe:
        return CONTAINERS.get(container, lines.json_or_text_rows)(path, options, notes)
    if container in _OTHER_SPREADSHEETS:
        raise DataError(f"{path} cannot be read as .{container}; save it as .xlsx or as CSV")
    with path.open("rb") as file:
        refuse_packed(path, file.read(4))
    raise DataError(f"cannot tell what {path} holds; give --format {'|'.join(CONTAINERS)}")
