"""Our own record, one JSON object to a line."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from paote_allennlp.data.files import located, numbered_lines
from paote_allennlp.data.json_text import dumps, loads
from paote_allennlp.data.records import Review
from paote_allennlp.data.rows import parse_labelled
from paote_allennlp.data.saving import atomic


def recognises(line: str) -> bool:
    return line.lstrip().startswith("{") and "####" not in line.rpartition('"')[2]


def read(path: Path) -> Iterator[Review]:
    for number, line in numbered_lines(path):
        with located(path, number, line):
            yield replace(parse_labelled(loads(line)), line=number)


def write(path: Path, reviews: Iterable[Review]) -> None:
    with atomic(path) as draft:
        draft.write_bytes("".join(dumps(review.to_json()) for review in reviews).encode())
