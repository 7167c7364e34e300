r"""Reads Fan et al. (2019): a table with a row for each aspect, and tags written as `word\B`."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path

from paote_allennlp.errors import DataError
from paote_allennlp.files.inputs import ReadOptions, delimited
from paote_allennlp.files.text_files import errors_at_line, numbered_lines
from paote_allennlp.records import Pair, Review, Span, Tokens

_COLUMNS = ("s_id", "sentence", "target_tags", "opinion_words_tags")


def recognises(line: str) -> bool:
    return "target_tags" in _names(delimited.headings(line))


def read(path: Path) -> Iterator[Review]:
    # A sentence's rows are not always adjacent.
    sentences: dict[tuple[str, str], list[tuple[list[Span], list[Span]]]] = defaultdict(list)
    for number, (sentence_id, sentence, *tagged) in _rows(path):
        with errors_at_line(path, number):
            tokens = Tokens(sentence.split())
            aspects, opinions = (
                tokens.tagged([word.rpartition("\\")[2] for word in cell.split()])
                for cell in tagged
            )
            sentences[sentence_id.strip(), tokens.text].append((aspects, opinions))

    for (sentence_id, text), rows in sentences.items():
        yield Tokens(text.split()).review(
            [Pair(a, o) for aspects, opinions in rows for a in aspects for o in opinions],
            [aspect for aspects, _ in rows for aspect in aspects],
            [opinion for _, opinions in rows for opinion in opinions],
            id=sentence_id,
        )


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Yields each row's cells of `_COLUMNS`. The header tells their order and the separator."""
    lines = dropwhile(lambda line: not recognises(line[1]), numbered_lines(path))
    _, header = next(lines, (0, ""))
    separator = delimited.separator_of([(1, header)], ReadOptions())
    names = _names(header.split(separator))
    if missing := [column for column in _COLUMNS if column not in names]:
        raise DataError(f"{path} has no header with {', '.join(missing)}")
    for number, line in lines:
        with errors_at_line(path, number, line):
            cells = line.split(separator)
            # The original files quote nothing, but a spreadsheet does.
            if len(cells) != len(names) or any(re.fullmatch('".*"', cell) for cell in cells):
                cells = next(csv.reader([line], delimiter=separator))
            if len(cells) != len(names):
                raise ValueError(f"expected {len(names)} columns, found {len(cells)}")
        if any(cells) and line != header:
            yield number, [cells[names.index(column)] for column in _COLUMNS]


def _names(cells: list[str]) -> list[str]:
    return [cell.strip('" ').lower().replace(" ", "_") for cell in cells]
