"""Finds the sentence ends that people type without a full stop: line breaks, bullets and emoji."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

LINE_END = "\r"
"""In clean text, this stands for a line break of the original, which may be mere wrapping."""

_BULLETS = "\u2022\u2023\u2043\u25a0\u25aa\u25ab\u25b6\u25ba\u25cb\u25cf\u25e6\u27a2\u27a4"
_ITEM = regex.compile(rf"[-+*\u2013\u2014\u00b7{_BULLETS}\p{{Extended_Pictographic}}]|\d\d?[.)]\D")
_LINE = regex.compile(rf"[^{LINE_END}]*{LINE_END}|[^{LINE_END}]+")
_STOP = regex.compile(r"[.!?](?!\w)")
_BULLET = regex.compile(rf"(?<=\S *)[{_BULLETS}]")
_WORD = r"[\w'-]+"
_EMOJI = r"[\p{Extended_Pictographic}\p{Emoji_Modifier}--[\u00a9\u00ae\u2122\u2b50]]"
_EMOJI_BETWEEN_POINTS = regex.compile(
    rf"(?<=\w +(?P<last>{_WORD}) *){_EMOJI}(?: *{_EMOJI})*+ *(?=(?P<next>{_WORD}):? +\w)",
    regex.VERSION1,
)
_NEVER_LAST = regex.compile(
    r"(?i)(?:\b(?:the|an?|my|our|your|their|its|i|we|they|of|and|or|but|because|than|very|really"
    r"|is|are|was|were|has|have|had|not|to|with|from|at|by)|[&(/])$"
)
_NEVER_FIRST = regex.compile(r"(?:is|are|was|were|of|than|which)\b")
_WRAP_WIDTHS = range(50, 101)


def sentence_ends(text: str) -> Iterator[int]:
    """Yields the positions in a clean text at which a new point begins, in no order."""
    if LINE_END in text:
        yield from _line_ends(text)
    if not text.isascii():
        yield from (bullet.start() for bullet in _BULLET.finditer(text))
        for emoji in _EMOJI_BETWEEN_POINTS.finditer(text):
            # An emoji can also stand for a word, or decorate one: "the pizza 🍕 was cold".
            if not (_NEVER_LAST.search(emoji["last"]) or _NEVER_FIRST.match(emoji["next"])):
                yield emoji.end()


def _line_ends(text: str) -> Iterator[int]:
    matches = [*_LINE.finditer(text)]
    lines = [match[0].strip() for match in matches]
    is_wrapped = _is_wrapped(lines)
    reaches_stop = False  # Whether the line below runs on to a full stop, as prose does.
    for match, (line, below) in reversed([*zip(matches, pairwise(lines), strict=False)]):
        reaches_stop = reaches_stop or bool(_STOP.search(below))
        if not _runs_on(line, below, reaches_stop, is_wrapped):
            reaches_stop = False
            yield match.end()


def _runs_on(line: str, below: str, reaches_stop: bool, is_wrapped: bool) -> bool:
    if not (line and below) or line.endswith(":") or _ITEM.match(below):
        return False
    is_long = len(line) >= _WRAP_WIDTHS.start
    if below[0].islower():
        is_unfinished = line.endswith(",") or _NEVER_LAST.search(line) or _NEVER_FIRST.match(below)
        return bool(is_unfinished) or is_long or reaches_stop
    return reaches_stop and ((is_wrapped and is_long) or bool(_NEVER_LAST.search(line)))


def _is_wrapped(lines: Sequence[str]) -> bool:
    """Tells whether several lines end, all of them just where the next word would not have fit."""
    width = max(map(len, lines))
    filled = [
        len(line) + 1 + len(below.split()[0]) > width
        for line, below in pairwise(lines)
        if line and below
    ]
    return width in _WRAP_WIDTHS and len(filled) > 1 and all(filled)
