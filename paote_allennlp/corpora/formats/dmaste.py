"""Reads Xu et al. (2023): ASTE with `[first, last]` spans, `[-1]` and a closing `####product`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from paote_allennlp.corpora.formats import aste
from paote_allennlp.files.text_files import errors_at_line, numbered_lines
from paote_allennlp.records import Review


def recognises(line: str) -> bool:
    return "]####" in line.partition("####[")[2]


def read(path: Path) -> Iterator[Review]:
    for number, line in numbered_lines(path):
        with errors_at_line(path, number, line):
            labelled, _, product = line.rpartition("####")
            yield replace(aste.parse(labelled), fields={"product": product.strip()})
