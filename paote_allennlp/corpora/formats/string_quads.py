"""Reads quads whose terms are strings: `text####[[aspect, category, polarity, opinion]]`.

OATS, FSQP and Shoes-ACOSI are in this format. `NULL` is an implicit term.
"""

import ast
import logging
import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from paote_allennlp.files.rows import occurrences
from paote_allennlp.files.text_files import errors_at_line, numbered_lines
from paote_allennlp.records import Pair, Review, Span, distinct, polarity_named

logger = logging.getLogger(__name__)

_IMPLICIT = ("", "null", "t_null", "o_null")
_SHOWN = 3


def recognises(line: str) -> bool:
    return bool(re.search(r"""####\[ *[\[(] *['"]""", line))


def read(path: Path) -> Iterator[Review]:
    """A term that is not in its text becomes implicit, and is listed in a warning."""
    absent = []
    for number, line in numbered_lines(path):
        with errors_at_line(path, number, line):
            text, quads = _parse(line)
            terms = (term for quad in quads for term in (quad[0], quad[3]))
            absent += [f"line {number}: {t!r:.60}" for t in terms if not _places(text, t)]
            pairs = tuple(dict.fromkeys(_pair(text, *quad[:4]) for quad in quads))
            aspects, opinions = (
                distinct(p.aspect for p in pairs),
                distinct(p.opinion for p in pairs),
            )
            yield Review(text, aspects, opinions, pairs, line=number)
    if absent:
        message = "%s: %d terms are not in their text, and are read as implicit: %s"
        logger.warning(message, path, len(absent), "; ".join(absent[:_SHOWN]))


def _parse(line: str) -> tuple[str, list[list[str]]]:
    text, separator, listed = line.rpartition("####")
    try:
        quads = [[*map(str.strip, quad)] for quad in ast.literal_eval(listed.strip())]
    except (SyntaxError, TypeError, ValueError):
        separator = ""
    if not separator or any(len(quad) < 4 for quad in quads):
        raise ValueError("a line must be text####[[aspect, category, polarity, opinion], ...]")
    return text.strip(), quads


def _pair(text: str, aspect: str, category: str, polarity: str, opinion: str) -> Pair:
    """Where a term is repeated, the aspect and the opinion nearest each other are meant."""
    sides = product(_places(text, aspect) or [None], _places(text, opinion) or [None])
    nearest = min(
        sides, key=lambda both: abs(both[0].start - both[1].start) if both[0] and both[1] else 0
    )
    # OATS marks a few quads as both praise and blame.
    return Pair(*nearest, None if polarity == "conflict" else polarity_named(polarity), category)


def _places(text: str, term: str) -> list[Span | None]:
    """Finds a term as whole words, or else with any spacing and widened to whole words."""
    if term.lower() in _IMPLICIT:
        return [None]
    if whole := occurrences(text, term):
        return [*whole]
    letters = r"\s*".join(map(re.escape, "".join(term.split())))
    matches = re.finditer(rf"(?<!\w)\w*?{letters}\w*", text, re.IGNORECASE)
    return [Span.of(text, *match.span()) for match in matches]
