"""Finds a table's header, below any titles."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import median_high
from typing import Any

from paote_allennlp.files.inputs.options import Numbered, ReadOptions
from paote_allennlp.files.prose import is_prose, is_wordless

ROWS_TO_HEADER = 30


@dataclass(frozen=True)
class Row:
    line: int
    cells: Sequence[Any]

    @cached_property
    def names(self) -> list[str]:
        return ["" if cell is None else str(cell).strip() for cell in self.cells]

    @cached_property
    def filled(self) -> list[str]:
        return [name for name in self.names if name]

    @cached_property
    def width(self) -> int:
        """The number of columns up to the last that is filled."""
        return max((place for place, name in enumerate(self.names, 1) if name), default=0)

    @cached_property
    def has_values(self) -> bool:
        """Whether it holds a number or a date, or a label for one, as no header does."""
        return any(is_wordless(name) or name.endswith(":") for name in self.filled)

    def names_text(self, options: ReadOptions) -> bool:
        return any(map(options.is_text, self.filled))


def top_rows(rows: Iterable[Numbered]) -> list[Row]:
    """Gives the first rows that are readable and not empty."""
    readable = (Row(*row) for row in rows if not isinstance(row[1], ValueError))
    return [*islice((row for row in readable if row.filled), ROWS_TO_HEADER)]


def find_header(top: Sequence[Row], options: ReadOptions) -> Row:
    """The header is the first row that spans the table, and only titles may stand above it.

    A row that names the text shows how wide the table is. It may yet be data, such as a ticket of
    the type "Review", so a row above it that is as wide comes first.
    """
    rows = [row for place, row in enumerate(top) if not _is_title(row, top[place + 1 :], options)]
    named = next((row for row in rows if row.names_text(options)), None)
    if named is None:
        width = median_high(row.width for row in rows)
        return next(row for row in rows if row.width >= width)
    above = top[: top.index(named)]
    is_like_data = named.has_values or any(map(is_prose, named.filled))
    if above and named.line > above[-1].line + 1 and not is_like_data:
        return named  # An empty row sets it apart.
    as_wide = (row for row in above if row.width >= named.width and len(row.filled) > 1)
    return next((row for row in as_wide if is_like_data or not row.has_values), named)


def _is_title(row: Row, below: Sequence[Row], options: ReadOptions) -> bool:
    """A title is narrower than the rows below, and is one cell or has a header under it."""
    width = row.width
    wider = [other for other in below if other.width > width]
    if not wider or 2 * len(wider) < len(below):
        return False
    return len(row.filled) == 1 or (wider[0].names_text(options) and not wider[0].has_values)
