"""Finds the words that `SpacyWords("en")` does, from a stored copy of its rules.

Loading spaCy takes longer than reading hundreds of reviews, and a third of a run's memory. The
stored rules also keep a model's words the same whatever version of spaCy is installed.
`python -m scripts.english_rules` writes them.
"""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path

from paote_allennlp.records import Range

RULES_FILE = Path(__file__).with_name("english_rules.json")
RULES = json.loads(RULES_FILE.read_bytes())

_PREFIX, _SUFFIX, _INFIX, _URL = (
    re.compile(RULES[k]) for k in ("prefix", "suffix", "infix", "url")
)
_EXCEPTIONS: dict[str, list[str]] = RULES["exceptions"]
_BROKEN = {tuple(parts) for parts in RULES["broken"]}
"""The affix rules cut exceptions such as `:)` and `a.m.` into these parts."""
_OPENINGS = {parts[:2] for parts in _BROKEN}
_LONGEST = max(map(len, _BROKEN))
# One space belongs to the word before it. Further white space is a token.
_RUN = re.compile(r"(\S+) ?|\s+")


def english_words(passage: str) -> list[Range]:
    """Returns the places of the tokens of a lower-cased passage."""
    forms: list[str] = []
    places: list[Range] = []
    for run in _RUN.finditer(passage):
        start = run.start()
        for form in _cut(run[1]) if run[1] else (run[0],):
            forms.append(form)
            places.append((start, start := start + len(form)))
    if not _OPENINGS.isdisjoint(pairwise(forms)):
        for first, end in sorted(_broken_exceptions(forms), reverse=True):
            start = places[first][0]
            if parts := _EXCEPTIONS.get(passage[start : places[end - 1][1]]):
                places[first:end] = pairwise(accumulate(map(len, parts), initial=start))
    return places


@lru_cache(maxsize=50_000)
def _cut(run: str) -> tuple[str, ...]:
    """Peels prefixes and suffixes off a run without spaces, until none or an exception is left."""
    before: list[str] = []
    after: list[str] = []
    while run and run not in _EXCEPTIONS:
        prefix = found[0] if (found := _PREFIX.match(run)) else ""
        suffix = found[0] if (found := _SUFFIX.search(run[len(prefix) :])) else ""
        if prefix and run.removeprefix(prefix) in _EXCEPTIONS:
            suffix = ""
        elif suffix and run.removesuffix(suffix) in _EXCEPTIONS:
            prefix = ""
        if not (prefix or suffix):
            break
        before.append(prefix)
        after.append(suffix)
        run = run[len(prefix) : len(run) - len(suffix)]
    return tuple(filter(None, (*before, *_core(run), *reversed(after))))


def _core(run: str) -> list[str]:
    if run in _EXCEPTIONS or _URL.match(run):
        return _EXCEPTIONS.get(run, [run])
    cuts = (at for infix in _INFIX.finditer(run) if infix.start() for at in infix.span())
    return [run[start:end] for start, end in pairwise([0, *cuts, len(run)])]


def _broken_exceptions(forms: list[str]) -> Iterator[Range]:
    """Of runs of tokens that overlap, the longest and then the first is taken."""
    openings = [first for first, two in enumerate(pairwise(forms)) if two in _OPENINGS]
    seen: set[int] = set()
    for length in range(_LONGEST, 1, -1):
        for first in openings:
            if (end := first + length) <= len(forms) and tuple(forms[first:end]) in _BROKEN:
                if seen.isdisjoint((first, end - 1)):
                    yield first, end
                seen.update(range(first, end))
