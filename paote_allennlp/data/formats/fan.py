r"""Fan et al. (2019): a TSV with one row for each aspect, and tags written as `word\B`."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from paote_allennlp.data.files import located, numbered_lines
from paote_allennlp.data.records import Pair, Review, Span, Tokens


def recognises(first_line: str) -> bool:
    return _is_header(first_line) or "\\O" in first_line.rpartition("\t")[2]


def read(path: Path) -> Iterator[Review]:
    # A sentence's rows are not always adjacent.
    sentences: dict[tuple[str, str], list[tuple[list[Span], list[Span]]]] = defaultdict(list)
    for number, line in numbered_lines(path):
        if _is_header(line):
            continue
        with located(path, number, line):
            columns = line.strip().split("\t")
            if len(columns) != 4:
                raise ValueError(f"expected 4 columns separated by tabs, found {len(columns)}")
            tokens = Tokens(columns[1].split())
            aspects, opinions = (tokens.tagged(_tags(column)) for column in columns[2:])
            sentences[columns[0].strip(), tokens.text].append((aspects, opinions))

    for (sentence_id, text), rows in sentences.items():
        yield Tokens(text.split()).review(
            [Pair(a, o) for aspects, opinions in rows for a in aspects for o in opinions],
            [aspect for aspects, _ in rows for aspect in aspects],
            [opinion for _, opinions in rows for opinion in opinions],
            id=sentence_id,
        )


def _is_header(line: str) -> bool:
    return line.lower().split()[:2] == ["s_id", "sentence"]


def _tags(column: str) -> list[str]:
    return [word.rpartition("\\")[2] for word in column.split()]
