"""Excel workbooks."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from paote_allennlp.errors import DataError
from paote_allennlp.files.inputs.options import Numbered, ReadOptions
from paote_allennlp.files.inputs.table import ROWS_TO_HEADER, likeness, named_rows

MAX_UNPACKED_BYTES = 2_000_000_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, SyntaxError, OSError, EOFError, RuntimeError)


def rows(path: Path, options: ReadOptions) -> Iterator[Numbered]:
    import openpyxl  # Here, since it would slow every command's start.

    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise DataError(
                        f"{path} unpacks to over {MAX_UNPACKED_BYTES:,} bytes; save it as CSV"
                    )
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            with closing(book):
                sheet = _sheet(path, book.worksheets, options)
                yield from named_rows(str(path), enumerate(sheet.values, start=1), options)
        except _DAMAGE as error:
            raise DataError(f"{path} is not a whole .xlsx workbook: {error}") from error


def _sheet(path: Path, sheets: list[Any], options: ReadOptions) -> Any:
    for sheet in sheets:
        sheet.reset_dimensions()  # Some programs state too small a size, which would cut rows off.
    if options.sheet:
        found = [sheet for sheet in sheets if sheet.title.lower() == options.sheet.lower()]
    else:
        found = [sheet for sheet in sheets if _has_reviews(sheet, options)] or sheets
    if len(found) != 1:
        titles = ", ".join(repr(sheet.title) for sheet in sheets)
        raise DataError(f"{path} has the sheets {titles}. Name the one to read: --sheet NAME")
    return found[0]


def _has_reviews(sheet: Any, options: ReadOptions) -> bool:
    top = sheet.iter_rows(max_row=ROWS_TO_HEADER, values_only=True)
    return any(likeness(cells, options)[0] for cells in top)
