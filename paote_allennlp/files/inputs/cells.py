"""Splits lines into cells, so that a stray quote never swallows the rows after it."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from more_itertools import peekable

from paote_allennlp.files.text_files import MAX_LINE_LENGTH

_DIGITS = re.compile(r"\d+")
_LETTERS = re.compile(r"[^\W\d]+")


class Split(NamedTuple):
    line: int
    cells: list[str]
    written: str
    """The row as it stands in the file."""
    is_literal: bool
    """Whether its quotes break the rules of CSV, and were therefore taken as plain characters."""


def split_lines(lines: Iterable[tuple[int, str]], separator: str, width: int) -> Iterator[Split]:
    """Quotes are read as CSV defines them, unless they are unpaired or enclose whole rows."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
    ahead = peekable(lines)
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        for numbered in ahead:
            taken.append(numbered)
            yield numbered[1] + "\n"

    while ahead:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, strict=True, skipinitialspace=True
            ):
                written = [line for _, line in taken]
                if len(written) > 1 and _are_rows(written, separator, width):
                    break
                yield Split(taken[0][0], cells, "\n".join(written), is_literal=False)
                taken.clear()
        except csv.Error:
            pass
        if taken:
            (number, line), *swallowed = taken
            ahead.prepend(*swallowed)
            taken.clear()
            yield Split(number, line.split(separator), line, is_literal=True)


def _are_rows(lines: Sequence[str], separator: str, width: int) -> bool:
    """Tells whether the lines that a pair of quotes encloses are each a whole row of the table.

    They are if each has every column, and they agree in the form of an id, a rating or a date. In a
    table without these, a tab between the cells or a closing inch mark has to show it.
    """
    rows = [line.split(separator) for line in lines if line.strip()]
    if width < 2 or any(len(row) != width for row in rows):
        return False
    columns = [column for column in zip(*rows, strict=True) if not column[0].startswith('"')]
    if numeric := [column for column in columns if _DIGITS.search(column[0])]:
        return any(len({*map(_form, column)}) == 1 for column in numeric)
    is_loose = any(cell.startswith(" ") for row in rows for cell in row)
    has_sign = separator == "\t" or bool(re.search(r'\d"', lines[-1]))
    return bool(columns) and has_sign and not is_loose


def _form(cell: str) -> str:
    return _DIGITS.sub("0", _LETTERS.sub("a", cell))
