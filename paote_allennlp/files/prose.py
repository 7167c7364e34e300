"""Tells prose from counts, names and labels."""

from collections.abc import Iterable
from typing import Any

import regex

_NUMBER = regex.compile(r"[\s\p{P}\p{Sc}+]*\d[\d\s\p{P}]*")
_PROSE = regex.compile(
    r"\w\W* \W*\p{L}{2,30}[.!?](?!\w)"  # Two words that end a sentence.
    r"|\S \S{1,30} \p{Ll}|\S \p{Ll}\S{0,30} \S"  # Three words that are not all capitalised.
    r"|\p{Lo}{8}"  # A run in a script that has no spaces.
)
_CHARACTERS_TO_JUDGE = 200
_SHARE_OF_PROSE = 0.1  # Many reviews are a word or two, but hardly any name is a sentence.


def is_wordless(value: Any) -> bool:
    """Tells whether a value is a number, a date in digits, or no string at all."""
    return not isinstance(value, str) or bool(_NUMBER.fullmatch(value[:_CHARACTERS_TO_JUDGE]))


def is_prose(value: Any) -> bool:
    return isinstance(value, str) and bool(_PROSE.search(value[:_CHARACTERS_TO_JUDGE]))


def holds_prose(column: Iterable[Any]) -> bool:
    verdicts = [is_prose(value) for value in column if value]
    return any(verdicts) and sum(verdicts) >= _SHARE_OF_PROSE * len(verdicts)
