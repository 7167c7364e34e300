"""CSV and TSV, with whichever separator makes a header."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from more_itertools import spy

from paote_allennlp.errors import DataError
from paote_allennlp.files.columns import role_of
from paote_allennlp.files.inputs.cells import Split, split_lines
from paote_allennlp.files.inputs.header import ROWS_TO_HEADER, Row, find_header, top_rows
from paote_allennlp.files.inputs.options import Notes, Numbered, ReadOptions
from paote_allennlp.files.inputs.table import QUOTE_THE_TEXT, named_rows, roles_of
from paote_allennlp.files.text_files import check_line, numbered_lines

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"  # It stands in no text, so a file of one column may hold bare commas.
_ENCODING_ADVICE = "save the file as UTF-8, or name its encoding, such as --encoding cp1252"
_RATING = re.compile(r"\d\d?([.,]\d)?")
_DAY = re.compile(r"\d+[-/.]\d+[-/.]\d")

Lines = Sequence[tuple[int, str]]


def rows(path: Path, options: ReadOptions, notes: Notes | None = None) -> Iterator[Numbered]:
    top, lines = spy(numbered_lines(path, options.encoding, blank=True), 4 * ROWS_TO_HEADER)
    separator = separator_of(top, options)
    if not (found := _top_rows(top, separator)):
        return iter(())
    header = find_header(found, options)
    written = dict(top)[header.line]
    try:
        check_line(written, _ENCODING_ADVICE)
    except ValueError as error:
        raise DataError(f"{path}, line {header.line}: {error}") from error
    check = _RowCheck(roles_of(header.names, options), separator, written)
    cells = map(check, split_lines(lines, separator, len(header.cells)))
    return named_rows(str(path), header, cells, options, [] if notes is None else notes)


def separator_of(top: Lines, options: ReadOptions) -> str:
    """Chooses the separator under which a file's first lines have the fullest header."""
    if not (whole := _top_rows(top, _NO_SEPARATOR)):
        return _NO_SEPARATOR

    def fit(separator: str) -> tuple[bool, bool, int, int]:
        found = _top_rows(top, separator) or whole
        header = find_header(found, options)
        is_wide, names_text = len(header.cells) > 1, header.names_text(options)
        lengths = [len(row.cells) for row in found if row.line >= header.line]
        is_even = lengths.count(len(header.cells)) >= max(2, len(lengths) / 2)
        is_like_prose = f"{separator} " in dict(top)[header.line] or "text" in options.named
        is_table = is_wide and is_even and (names_text or not is_like_prose)
        known = sum(bool(role_of(name)) for name in header.filled)
        return is_wide and names_text, is_table, known * is_wide, len(header.cells)

    fits = {separator: fit(separator) for separator in _SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    names_text, is_table, *_ = fits[best]
    # A line that is only the text's name heads one column, or is the title of a table.
    lone = find_header(whole, options)
    is_title = is_table or (names_text and _top_rows(top, best)[-1].names_text(options))
    return _NO_SEPARATOR if lone.names_text(options) and not is_title else best


def headings(line: str) -> list[str]:
    """Splits one line as if it were a header."""
    top = [(1, line)]
    return [name for row in _top_rows(top, separator_of(top, ReadOptions())) for name in row.names]


def _top_rows(top: Lines, separator: str) -> list[Row]:
    return top_rows((row.line, row.cells) for row in split_lines(top, separator, 0))


class _RowCheck:
    """Gives a row's cells, or the fault that makes them unsafe to read."""

    def __init__(self, roles: Sequence[str | None], separator: str, header: str) -> None:
        self._roles = roles
        self._after_texts = [
            place
            for place, (before, role) in enumerate(pairwise(roles), start=1)
            if before == "text" != role
        ]
        gap = f"{separator} "
        self._gap_in_prose = gap if separator in ",;" and gap not in header else None

    def __call__(self, row: Split) -> Numbered:
        try:
            check_line(row.written, _ENCODING_ADVICE)
        except ValueError as error:
            return row.line, error
        if row.is_literal and len(row.cells) != len(self._roles):
            return row.line, ValueError("a quote is not closed, or not doubled")
        if self._has_shifted(row):
            return row.line, ValueError(f"the cells have shifted; {QUOTE_THE_TEXT}")
        return row.line, row.cells

    def _has_shifted(self, row: Split) -> bool:
        """A bare separator in a text moves the later cells, even where none is then left over.

        The sign is a sentence that runs on into the next cell, in a file that otherwise has no
        space after its separator, or else a rating or a date that stands in the other's column.
        """
        cells, gap = row.cells, self._gap_in_prose
        if not self._after_texts or any(cells[len(self._roles) :]):
            return False
        for place in self._after_texts:
            start = cells[place][:1] if place < len(cells) and cells[place - 1] else ""
            is_word = start.isalpha() if self._roles[place] == "rating" else start.islower()
            if gap and is_word and f"{cells[place - 1]}{gap}{cells[place]}" in row.written:
                return True
        fields = dict(zip(self._roles, cells, strict=False))
        rating, day = fields.get("rating", ""), fields.get("date", "")
        return bool(_DAY.match(rating) or (rating[:1].isalpha() and _RATING.fullmatch(day)))
