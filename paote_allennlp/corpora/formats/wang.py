"""Reads Wang et al. (2016, 2017): a folder of parallel files that mark terms but no pairs."""

from collections.abc import Iterator
from pathlib import Path

from paote_allennlp.errors import DataError
from paote_allennlp.files.text_files import errors_at_line, numbered_lines
from paote_allennlp.records import Review, Tokens

FILES = ("sentence.txt", "target.txt", "opinion.txt")
_TAGS = {"0": "O", "1": "B", "2": "I"}


def recognises(line: str) -> bool:
    return False  # This format is a folder.


def read(path: Path) -> Iterator[Review]:
    files = {path / name: list(numbered_lines(path / name)) for name in FILES}
    if len({len(lines) for lines in files.values()}) > 1:
        sizes = ", ".join(f"{file.name} has {len(lines)}" for file, lines in files.items())
        raise DataError(f"{path}: the files differ in their number of lines: {sizes}")
    for sentence, *tag_lines in zip(*files.values(), strict=True):
        with errors_at_line(path / FILES[0], *sentence):
            tokens = Tokens(sentence[1].split())
        terms = []
        for name, (number, line) in zip(FILES[1:], tag_lines, strict=True):
            with errors_at_line(path / name, number, line):
                terms.append(tokens.tagged([_TAGS.get(tag, tag) for tag in line.split()]))
        yield tokens.review(None, *terms)
