"""From rows of cells to rows of named fields."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from paote_allennlp.errors import DataError
from paote_allennlp.files.columns import plain_name, spelling_in, usual_columns
from paote_allennlp.files.inputs.header import Row
from paote_allennlp.files.inputs.options import Notes, Numbered, ReadOptions, listed, which_text
from paote_allennlp.files.rows import kept_name

QUOTE_THE_TEXT = "put quotes around a text that holds the separator"

_NUMBER = re.compile(r"\d{1,3}([.,]\d{1,2})?([eE][+-]0[01])?")
# A cell cannot hold the lists that these names stand for in a record.
_LIST_NAMES = ("aspects", "tokens")


def named_rows(
    source: str, header: Row, rows: Iterable[Numbered], options: ReadOptions, notes: Notes
) -> Iterator[Numbered]:
    """Titles above the header, empty rows and repeats of the header are not rows."""
    names = header.names
    check_columns(source, names, options)
    if header.line > 1:
        notes.append(f"header on line {header.line}")
    keys = [kept_name(name) if plain_name(name) in _LIST_NAMES else name for name in names]
    # Of two columns with one name, the first is read.
    columns = [
        (place, key, role)
        for place, (key, role) in enumerate(zip(keys, roles_of(names, options), strict=True))
        if keys.index(key) == place
    ]
    padding = [None] * len(names)
    for number, cells in rows:
        if number <= header.line or cells == header.cells:
            continue
        if isinstance(cells, ValueError):
            yield number, cells
        elif not _is_empty(cells[len(names) :]):
            cause = f"the row has {len(cells)} cells for {len(names)} columns"
            yield number, ValueError(f"{cause}; {QUOTE_THE_TEXT}")
        elif not _is_empty(cells):
            cells = [*cells, *padding]
            yield number, {key: _value(cells[place], role) for place, key, role in columns}


def check_columns(source: str, names: Sequence[str], options: ReadOptions) -> None:
    """Raises unless the text, and each column that the user named, is there just once."""
    plain = [plain_name(name) for name in names]
    for name in options.required:
        if (count := names.count(name) or plain.count(plain_name(name))) != 1:
            raise DataError(f"{source} has {count} columns named {name!r}, among: {listed(names)}")
    if "text" not in options.named:
        texts = usual_columns(tuple(names)).texts
        if not texts or any(plain.count(plain_name(name)) > 1 for name in texts):
            raise which_text(source, names)


def roles_of(names: Sequence[str], options: ReadOptions) -> list[str | None]:
    """Gives each column's role. Every column that could be the text has that role."""
    fields = dict(usual_columns(tuple(names)).fields) | {
        role: spelling_in(names, given[0]) for role, given in options.named.items()
    }
    roles = {name: role for role, name in fields.items()}
    return [roles.get(name) or ("text" if options.is_text(name) else None) for name in names]


def json_value(value: Any) -> Any:
    """Gives a cell's value as JSON can hold it, with no digit lost."""
    match value:
        case None | str() | int():
            return value
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case date() | time():
            return value.isoformat()
        case float():
            return value if math.isfinite(value) else None
        case Decimal() if value == value.to_integral_value():
            return int(value)
        case Decimal() if Decimal(repr(float(value))) == value:
            return float(value)
        case bytes():
            return value.hex()
        case list() | tuple():
            return [json_value(item) for item in value]
        case dict():
            return {str(name): json_value(item) for name, item in value.items()}
    return str(value)


def _value(cell: Any, role: str | None) -> Any:
    value = (cell or None) if type(cell) is str else json_value(cell)
    if role is None or value is None:
        return value
    if role == "text":
        return str(value)
    if isinstance(value, str):
        value = value.strip() or None
        if role == "rating" and value and _NUMBER.fullmatch(value):
            number = float(value.replace(",", "."))
            return int(number) if number.is_integer() else number
    return value


def _is_empty(cells: Sequence[Any]) -> bool:
    return not any(cell is not None and str(cell).strip() for cell in cells)
