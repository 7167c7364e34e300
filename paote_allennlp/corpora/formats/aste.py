"""Reads Xu et al. (2020): `text####[([aspect], [opinion], 'POS')]`, listing each word's index."""

import re
from collections.abc import Iterator
from pathlib import Path

from paote_allennlp.files.text_files import errors_at_line, numbered_lines
from paote_allennlp.records import Pair, Review, Span, Tokens

_POLARITIES = {"POS": "positive", "NEG": "negative", "NEU": "neutral"}
_INDICES = r"\[\s*(-?\d+(?:\s*,\s*\d+)*)\s*\]"
_TRIPLET = re.compile(rf"""\(\s*{_INDICES}\s*,\s*{_INDICES}\s*,\s*['"](POS|NEG|NEU)['"]\s*\)""")


def recognises(line: str) -> bool:
    return "####[" in line


def read(path: Path) -> Iterator[Review]:
    for number, line in numbered_lines(path):
        with errors_at_line(path, number, line):
            yield parse(line)


def parse(line: str) -> Review:
    text, separator, triplets = line.rpartition("####")
    if not separator or re.sub(r"[\s,]", "", _TRIPLET.sub("", triplets)) != "[]":
        raise ValueError("expected text####[([aspect indices], [opinion indices], 'POS'), ...]")
    # The Polish sets have two empty fields after the text.
    tokens = Tokens(re.sub(r"(####\s*)+$", "", text).split())
    return tokens.review(
        [
            Pair(_span(tokens, aspect), _span(tokens, opinion), _POLARITIES[polarity])
            for aspect, opinion, polarity in _TRIPLET.findall(triplets)
        ]
    )


def _span(tokens: Tokens, listed: str) -> Span | None:
    indices = [int(index) for index in listed.split(",")]
    return None if indices == [-1] else tokens.span(indices[0], indices[-1] + 1)
