"""Converts labels to and from an annotation tool's marks on the text and arrows between marks.

A mark is `aspect` or `opinion`, and an arrow is a pair, named by its polarity. A pair with an
implicit side is one mark, such as `opinion_alone-negative`. A category follows a further hyphen,
and a request is marked after the polarity: `negative_request-battery`.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import regex
from more_itertools import chunked

from paote_allennlp.records import POLARITIES, POLARITY_NAMES, Pair, Review, Span, distinct

UNITS = ("code points", "utf-16", "graphemes")

_ONE_SIDED = {"opinion_alone": "opinion", "aspect_alone": "aspect", "whole_review": None}
_KINDS = {
    **dict.fromkeys(("aspect", "aspect_term", "asp", "target"), "aspect"),
    **dict.fromkeys(("opinion", "opinion_term", "op", "sentiment", "expression"), "opinion"),
}

_NO_POLARITY = "pair"
_REQUEST = "_request"
_USUAL_MARKS = ("aspect", "opinion", *(f"opinion_alone-{polarity}" for polarity in POLARITIES))


class Mark(NamedTuple):
    start: int
    end: int
    label: str


class Arrow(NamedTuple):
    """An arrow leads from one mark to another, and names both by their keys."""

    source: Any
    target: Any
    label: str


def marked_up(review: Review) -> tuple[list[Mark], list[Arrow]]:
    """Returns a review's marks and arrows. An arrow's keys are places in the list of marks."""
    marks: dict[Mark, int] = {}

    def mark(span: Span, label: str) -> int:
        return marks.setdefault(Mark(span.start, span.end, label), len(marks))

    arrows, used = [], set()
    for pair in review.pairs or ():
        head = (pair.polarity or _NO_POLARITY) + (_REQUEST if pair.request else "")
        label = "-".join(filter(None, (head, pair.category)))
        used |= {("aspect", pair.aspect), ("opinion", pair.opinion)}
        if pair.aspect and pair.opinion:
            arrows.append(Arrow(mark(pair.opinion, "opinion"), mark(pair.aspect, "aspect"), label))
        else:
            kind = (
                "aspect_alone"
                if pair.aspect
                else "opinion_alone"
                if pair.opinion
                else "whole_review"
            )
            mark(pair.aspect or pair.opinion or Span(0, len(review.text), ""), f"{kind}-{label}")
    for kind, terms in (("aspect", review.aspects), ("opinion", review.opinions)):
        for term in terms or ():
            if (kind, term) not in used:
                mark(term, kind)
    return [*marks], arrows


def labels_in(marked: Sequence[tuple[list[Mark], list[Arrow]]]) -> tuple[list[str], list[str]]:
    """Returns the labels that a tool must offer for marks, and those for arrows."""
    marks = [*_USUAL_MARKS, *(mark.label for found, _ in marked for mark in found)]
    arrows = [*POLARITIES, *(arrow.label for _, found in marked for arrow in found)]
    return [*dict.fromkeys(marks)], [*dict.fromkeys(arrows)]


def is_polarity(label: str) -> bool:
    return _normalised(label) in POLARITY_NAMES


def from_markup(review: Review, marks: Mapping[Any, Mark], arrows: Iterable[Arrow]) -> Review:
    """Labels a review from its marks and arrows.

    An arrow may point either way. A mark whose label is only a polarity is an opinion.
    """
    terms: dict[Any, tuple[str, Span, str | None]] = {}
    pairs = []
    for key, (start, end, label) in marks.items():
        head, _, rest = label.partition("-")
        span, name = _trimmed(review.text, start, end), _normalised(label)
        if _normalised(head) in _ONE_SIDED:
            side = _ONE_SIDED[_normalised(head)]
            stated = {side: span}
            pairs.append(_pair(stated.get("aspect"), stated.get("opinion"), rest))
            terms |= {key: (side, span, pairs[-1].polarity)} if side else {}
        elif name in _KINDS or name in POLARITY_NAMES:
            terms[key] = _KINDS.get(name, "opinion"), span, POLARITY_NAMES.get(name)
        else:
            raise ValueError(f"the label {label!r:.60} is none of: {', '.join(_USUAL_MARKS)}")

    unlinked = {key for key, mark in marks.items() if is_polarity(mark.label)}
    for source, target, label in arrows:
        ends = {terms[key][0]: terms[key] for key in (source, target) if key in terms}
        if len(ends) != 2:
            named = " and ".join(
                repr(term[1].text) for term in map(terms.get, (source, target)) if term
            )
            raise ValueError(f"a relation must join an aspect and an opinion, but has {named:.160}")
        (_, aspect, _), (_, opinion, own_polarity) = ends["aspect"], ends["opinion"]
        pair = _pair(aspect, opinion, label)
        pairs.append(replace(pair, polarity=pair.polarity or own_polarity))
        unlinked -= {source, target}
    pairs += [Pair(None, *terms[key][1:]) for key in marks if key in unlinked]
    aspects, opinions = (
        distinct(span for kind, span, _ in terms.values() if kind == side)
        for side in ("aspect", "opinion")
    )
    return replace(review, aspects=aspects, opinions=opinions, pairs=tuple(dict.fromkeys(pairs)))


def offsets(text: str, unit: str) -> Sequence[int]:
    """Lists, for each offset counted in `unit`, the same place in code points."""
    if unit == "graphemes":
        return [*(match.start() for match in regex.finditer(r"\X", text)), len(text)]
    wide = "\uffff" if unit == "utf-16" else "\U0010ffff"
    return [i for i, char in enumerate(f"{text} ") for _ in range(1 + (char > wide))]


def moved(mark: Mark, places: Sequence[int]) -> Mark | None:
    """Converts a mark's offsets by `places`, or returns `None` if it does not fit the text."""
    if not 0 <= mark.start < mark.end < len(places):
        return None
    return Mark(places[mark.start], places[mark.end], mark.label)


def checked_mark(
    text: str, ends: Sequence[int], label: str, stored: str, readings: Iterable[Sequence[int]]
) -> Mark:
    """Places a mark by the first reading of its offsets that gives the words stored beside them.

    `ends` holds the start and the end of each of the mark's fragments, and the result covers them
    all. A reading gives the place in code points of each offset.
    """
    for places in readings:
        if found := moved(Mark(ends[0], ends[-1], label), places):
            fragments = (text[places[a] : places[b]] for a, b in chunked(ends, 2, strict=True))
            if _squeezed("".join(fragments)) == _squeezed(stored):
                return found
    raise ValueError(f"{stored!r:.80} is not at {ends[0]}:{ends[-1]}; was the text edited?")


def _squeezed(text: str) -> str:
    """Removes white space, since tools drop spaces and spell out line breaks in stored text."""
    return re.sub(r"\s|\\n", "", text)


def _normalised(label: str) -> str:
    return re.sub(r"[\s-]", "_", label.strip().lower())


def _pair(aspect: Span | None, opinion: Span | None, label: str) -> Pair:
    """Reads a label such as `negative_request-battery`. A label of another form says nothing."""
    head, _, category = label.partition("-")
    name = _normalised(head).removesuffix(_REQUEST)
    if name != _NO_POLARITY and name not in POLARITY_NAMES:
        return Pair(aspect, opinion)
    is_request = _normalised(head).endswith(_REQUEST)
    return Pair(aspect, opinion, POLARITY_NAMES.get(name), category or None, request=is_request)


def _trimmed(text: str, start: int, end: int) -> Span:
    """Returns the span without the spaces at its edges, which a mouse easily catches."""
    whole = Span.of(text, start, end).text
    return Span.of(text, end - len(whole.lstrip()), start + len(whole.rstrip()))
