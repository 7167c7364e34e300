"""Reads Cai et al. (2021): a sentence, then quads such as `1,2 FOOD#QUALITY 2 5,6` after tabs."""

import re
from collections.abc import Iterator
from pathlib import Path

from paote_allennlp.files.text_files import errors_at_line, numbered_lines
from paote_allennlp.records import Pair, Review, Span, Tokens

_POLARITIES = {"0": "negative", "1": "neutral", "2": "positive"}
_QUAD = re.compile(r"(-?\d+,-?\d+) (\S+) ([012]) (-?\d+,-?\d+)\s*")


def recognises(line: str) -> bool:
    return bool(_QUAD.fullmatch(line.rstrip().rpartition("\t")[2]))


def read(path: Path) -> Iterator[Review]:
    for number, line in numbered_lines(path):
        with errors_at_line(path, number, line):
            sentence, *quads = line.rstrip().split("\t")
            if not quads:
                raise ValueError("the line has no tab and quad; remove any title or heading")
            tokens = Tokens(sentence.split())
            yield tokens.review([_pair(tokens, quad) for quad in quads])


def _pair(tokens: Tokens, quad: str) -> Pair:
    if not (match := _QUAD.fullmatch(quad)):
        raise ValueError(f"{quad!r:.60} is not a quad such as '1,2 FOOD#QUALITY 2 5,6'")
    aspect, category, polarity, opinion = match.groups()
    return Pair(_span(tokens, aspect), _span(tokens, opinion), _POLARITIES[polarity], category)


def _span(tokens: Tokens, ends: str) -> Span | None:
    """Reads `-1,-1` as an implicit term, and likewise the restaurant set's one empty span."""
    start, end = map(int, ends.split(","))
    return None if start == end else tokens.span(start, end)
