"""Finds words by one rule for many languages, including those that are written without spaces."""

from collections.abc import Callable, Iterable
from itertools import pairwise

import regex

from paote_allennlp.records import UNSPACED, Range

MULTILINGUAL = "mul"
"""ISO 639-2 has this code for several languages."""
PLAIN_STOPS = str.maketrans("\u3002\uff61\uff0e\u3001\uff0c\uff01\uff1f\uff1a\uff1b", "...,,!?:;")

Cutter = Callable[[str], Iterable[int]]
"""A cutter says where the words of an unspaced run end."""

_LETTER = rf"[^\W{UNSPACED}]"
_TOKEN = regex.compile(
    rf"(?P<unspaced>[{UNSPACED}]+)|(?:https?://|www\.)[!-~]+"
    rf"|{_LETTER}+(?:(?:-|(?<=\d)[.,:](?=\d)){_LETTER}+)*|\.{{2,}}|\S"
)


def multilingual_words(passage: str, cut: Cutter | None = None) -> list[Range]:
    """Without `cut`, each Chinese or Japanese character is a word."""
    places: list[Range] = []
    for token in _TOKEN.finditer(passage):
        if run := token["unspaced"]:
            ends = sorted({0, *(cut(run) if cut else range(len(run))), len(run)})
            places += pairwise(token.start() + end for end in ends)
        else:
            places.append(token.span())
    return places
