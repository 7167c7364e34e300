"""Excel workbooks."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from paote_allennlp.errors import DataError
from paote_allennlp.files.inputs.header import Row, find_header, top_rows
from paote_allennlp.files.inputs.options import Notes, Numbered, ReadOptions, listed
from paote_allennlp.files.inputs.table import named_rows
from paote_allennlp.files.prose import is_prose
from paote_allennlp.files.text_files import OLD_WORKBOOK, refuse_packed

MAX_UNPACKED_BYTES = 2_000_000_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, SyntaxError, OSError, EOFError, RuntimeError)
# Excel writes a control character, such as a carriage return, as `_x000D_`.
_ESCAPE = re.compile("_x(00[01][0-9A-Fa-f])_")


def rows(path: Path, options: ReadOptions, notes: Notes | None = None) -> Iterator[Numbered]:
    import openpyxl  # Here, since it would slow every command's start.

    notes = [] if notes is None else notes
    with path.open("rb") as file:
        refuse_packed(path, file.peek(4), [OLD_WORKBOOK])
        try:
            with zipfile.ZipFile(file) as archive:
                if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise DataError(
                        f"{path} unpacks to over {MAX_UNPACKED_BYTES:,} bytes; save it as CSV"
                    )
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            with closing(book):
                tops = {sheet.title: top_rows(_cells(sheet)) for sheet in book.worksheets}
                title = _title_to_read(path, tops, options)
                notes.append(f"sheet {title!r}")
                if tops[title]:
                    header = find_header(tops[title], options)
                    yield from named_rows(str(path), header, _cells(book[title]), options, notes)
        except _DAMAGE as error:
            raise DataError(f"{path} is not a whole .xlsx workbook: {error}") from error


def _cells(sheet: Any) -> Iterator[Numbered]:
    sheet.reset_dimensions()  # Some programs state too small a size, which would cut rows off.
    for number, cells in enumerate(sheet.values, start=1):
        yield number, [_unescaped(cell) if isinstance(cell, str) else cell for cell in cells]


def _unescaped(cell: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), cell)


def _title_to_read(path: Path, tops: dict[str, list[Row]], options: ReadOptions) -> str:
    """Chooses the one sheet that names the text, unless another table has as much prose."""
    used = {title: top for title, top in tops.items() if top}
    named = [t for t, top in used.items() if find_header(top, options).names_text(options)]
    if options.sheet:
        found = [title for title in tops if title.lower() == options.sheet.lower()]
    elif len(named) == 1 and "text" not in options.named:
        least = max(1, _rows_of_prose(used[named[0]], options))
        found = [
            title
            for title, top in used.items()
            if title in named
            or (find_header(top, options).width > 1 and _rows_of_prose(top, options) >= least)
        ]
    else:
        found = named or [*used] or [*tops][:1]
    if len(found) != 1:
        raise DataError(f"{path} has the sheets {listed(tops)}. Name the one to read: --sheet NAME")
    return found[0]


def _rows_of_prose(top: Sequence[Row], options: ReadOptions) -> int:
    start = find_header(top, options).line
    return sum(any(map(is_prose, row.cells)) for row in top if row.line > start)
