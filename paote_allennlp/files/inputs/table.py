"""From rows of cells to rows of named fields."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from more_itertools import spy

from paote_allennlp.errors import DataError
from paote_allennlp.files.inputs.options import Numbered, ReadOptions
from paote_allennlp.files.rows import column_of, plain_name

ROWS_TO_HEADER = 30

_NUMBER = re.compile(r"\d{1,3}([.,]\d{1,2})?")


def likeness(cells: Any, options: ReadOptions) -> tuple[bool, int]:
    """How much a row looks like the header: whether it names the text, and how much else."""
    if isinstance(cells, ValueError):
        return False, 0
    roles = {*_roles(cells, options)} - {None}
    return "text" in roles, len(roles)


def named_rows(source: str, rows: Iterable[Numbered], options: ReadOptions) -> Iterator[Numbered]:
    """Titles above the header, empty rows and repeats of the header are not rows."""
    top, rows = spy((row for row in rows if not _is_empty(row[1])), ROWS_TO_HEADER)
    if not top:
        return
    start, header = max(top, key=lambda row: likeness(row[1], options))
    if not likeness(header, options)[0]:
        header = max((cells for _, cells in top), key=_width)
    if isinstance(header, ValueError):
        raise DataError(f"{source}, line {start}: {header}")
    names = ["" if cell is None else str(cell).strip() for cell in header]
    check_columns(source, names, options)
    roles = _roles(names, options)
    for number, cells in rows:
        if number <= start or cells == header:
            continue
        if isinstance(cells, ValueError):
            yield number, cells
        elif not _is_empty(cells[len(names) :]):
            cause = f"the row has {len(cells)} cells for {len(names)} columns"
            yield number, ValueError(f"{cause}; put quotes around a text that holds the separator")
        else:
            yield number, _fields(names, roles, cells)


def check_columns(source: str, names: Sequence[str], options: ReadOptions) -> None:
    columns = ", ".join(f"{name!r:.40}" for name in names[:50] if name)
    plain = [plain_name(name) for name in names]
    for name in (*options.columns.values(), *options.keep):
        if (count := plain.count(plain_name(name))) != 1:
            raise DataError(f"{source} has {count} columns named {name!r}, among: {columns}")
    texts = [name for name in plain if name == "text"] or [
        n for n in plain if column_of(n) == "text"
    ]
    if "text" not in options.columns and len(texts) != 1:
        raise DataError(
            f"{source} has the columns {columns}. Name the one with the reviews: --text-column NAME"
        )


def json_value(value: Any) -> Any:
    """A cell's value as JSON can hold it."""
    match value:
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case date() | time():
            return value.isoformat()
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case list() | tuple():
            return [json_value(item) for item in value]
        case dict():
            return {str(name): json_value(item) for name, item in value.items()}
        case None | str() | int():
            return value
    return str(value)


def _roles(names: Sequence[Any], options: ReadOptions) -> list[str | None]:
    chosen = {plain_name(name): role for role, name in options.columns.items()}
    return [chosen.get(plain_name(name)) or column_of(name) for name in names]


def _fields(
    names: Sequence[str], roles: Sequence[str | None], cells: Sequence[Any]
) -> dict[str, Any]:
    fields = {}
    for name, role, cell in zip(names, roles, [*cells, *[None] * len(names)], strict=False):
        value = None if cell == "" else json_value(cell)
        if role not in ("text", None) and isinstance(value, str):
            value = value.strip() or None
        if role == "text" and value is not None:
            value = str(value)
        elif role == "rating" and isinstance(value, str) and _NUMBER.fullmatch(value):
            number = float(value.replace(",", "."))
            value = int(number) if number.is_integer() else number
        # A cell cannot hold the lists that these names stand for in a record.
        if plain_name(name) not in ("aspects", "tokens"):
            fields[name] = value
    return fields


def _is_empty(cells: Any) -> bool:
    return not isinstance(cells, ValueError) and not _width(cells)


def _width(cells: Any) -> int:
    if isinstance(cells, ValueError):
        return 0
    return sum(cell is not None and bool(str(cell).strip()) for cell in cells)
