"""Merges the findings in a review's windows into the review's terms and pairs."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import regex

from paote_allennlp.extraction.findings import IMPLICIT, Findings
from paote_allennlp.extraction.labels import Labels, pair_fields
from paote_allennlp.records import Pair, Range, Review, Span, distinct
from paote_allennlp.text.segmenter import MAX_FORM_LENGTH, Word
from paote_allennlp.text.windows import Window

_STOPS = regex.compile(r"[-.,;:!?\u2013\u2014\p{Extended_Pictographic}\p{Emoji_Modifier}]*")
_BLOCK = 32
"""Only candidates in the same run of this many characters need to be compared."""

Asked = dict[Range, list[Span]]
"""This holds the given aspects in one window, by the words that they touch."""


class _Candidate(NamedTuple):
    """A candidate is a term, or a pair with its labels. An implicit side is `None`."""

    score: float
    spans: tuple[Span | None, ...]
    labels: Labels | None = None

    @property
    def position(self) -> list[tuple[int, int]]:
        """Gives the key to sort by. An implicit side stands where the other side does."""
        return [(span.start, span.end) for span in self.spans if span]


def asked_in(windows: Sequence[Window], aspects: Iterable[Span]) -> list[Asked]:
    """Returns, for each window, the given aspects that have words in it."""
    asked: list[Asked] = [{} for _ in windows]
    for aspect in aspects:
        index = bisect_left(windows, aspect.start + 1, key=lambda window: window.words[-1].end)
        while index < len(windows) and windows[index].words[0].start < aspect.end:
            if words := windows[index].touched(aspect):
                asked[index].setdefault(words, []).append(aspect)
            index += 1
    return asked


def decode(review: Review, found: Iterable[tuple[Window, Findings]]) -> Review:
    """Labels a review. Of candidates that overlap, even in different windows, the best stays."""
    aspects: list[_Candidate] = []
    opinions: list[_Candidate] = []
    links: list[_Candidate] = []
    for window, findings in found:
        for kind, terms in ((aspects, findings.aspects), (opinions, findings.opinions)):
            kind += [_Candidate(score, _place(review, window, words)) for words, score in terms]
        links += _links(review, window, findings)
    pairs = _pairs(_best(links))
    return Review(
        review.text,
        aspects=_terms(aspects, [pair.aspect for pair in pairs]),
        opinions=_terms(opinions, [pair.opinion for pair in pairs]),
        pairs=pairs,
        fields=review.fields,
    )


def candidate_pairs(review: Review, found: Iterable[tuple[Window, Findings]]) -> tuple[Pair, ...]:
    """Returns every pair that was found, with its best score, even where pairs overlap."""
    links = (link for window, findings in found for link in _links(review, window, findings))
    best = {link.spans: link for link in sorted(links, key=lambda link: link.score) if link.spans}
    return _pairs(best.values())


def decode_answers(review: Review, found: Iterable[tuple[Window, Asked, Findings]]) -> Review:
    """Labels a review with the opinions of its given aspects, which stay as they were given."""
    opinions: dict[Span, list[_Candidate]] = defaultdict(list)
    for window, asked, findings in found:
        for words, opinion, score, labels in findings.links:
            candidate = _Candidate(score, _place(review, window, opinion), labels)
            for aspect in asked[words]:
                opinions[aspect].append(candidate)
    pairs = _pairs(
        opinion._replace(spans=(aspect, *opinion.spans))
        for aspect, candidates in opinions.items()
        for opinion in _best(candidates)
    )
    listed = distinct(pair.opinion for pair in pairs)
    return Review(review.text, review.aspects, listed, pairs, fields=review.fields)


def _links(review: Review, window: Window, findings: Findings) -> list[_Candidate]:
    return [
        _Candidate(score, _place(review, window, aspect, opinion), labels)
        for aspect, opinion, score, labels in findings.links
    ]


def _place(review: Review, window: Window, *terms: Range) -> tuple[Span | None, ...]:
    """Returns the terms in the review's own offsets, or nothing if one is only punctuation."""
    spans: list[Span | None] = []
    for start, end in terms:
        if (start, end) == IMPLICIT:
            spans.append(None)
            continue
        worded = [i for i in range(start, end) if _is_wording(window.words[i])]
        if not worded:
            return ()
        # A term may begin or end with a bracket, a quote or a sign, but not a stop or an emoji.
        while start < worded[0] and _is_stop(window.words[start].form):
            start += 1
        while end - 1 > worded[-1] and _is_stop(window.words[end - 1].form):
            end -= 1
        spans.append(window.span(review.text, (start, end)))
    # Where neither side is stated, at least the sentence has to say something.
    return tuple(spans) if any(spans) or any(map(str.isalnum, "".join(window.forms))) else ()


def _is_wording(word: Word) -> bool:
    """Signs alone are no word, and neither is a run so long that the model read only its start."""
    return any(map(str.isalnum, word.form)) and len(word.form) < MAX_FORM_LENGTH


def _is_stop(form: str) -> bool:
    return bool(_STOPS.fullmatch(form))


def _best(candidates: Iterable[_Candidate]) -> list[_Candidate]:
    """Drops each candidate that overlaps a better one on every side that both of them state."""
    kept = []
    covering: dict[tuple[int, int] | None, list[_Candidate]] = defaultdict(list)
    for candidate in sorted(candidates, key=lambda c: (-c.score, c.position)):
        places: Sequence[tuple[int, int] | None] = [
            (side, block)
            for side, span in enumerate(candidate.spans)
            for block in (range(span.start // _BLOCK, (span.end - 1) // _BLOCK + 1) if span else ())
        ] or [None]
        rivals = (rival.spans for place in places for rival in covering[place])
        if candidate.spans and not any(_clash(candidate.spans, rival) for rival in rivals):
            kept.append(candidate)
            for place in places:
                covering[place].append(candidate)
    return kept


def _clash(one: Sequence[Span | None], other: Sequence[Span | None]) -> bool:
    return all(a.overlaps(b) for a, b in zip(one, other, strict=True) if a and b)


def _pairs(links: Iterable[_Candidate]) -> tuple[Pair, ...]:
    in_order = sorted(links, key=lambda link: link.position)
    return tuple(
        Pair(aspect, opinion, score=score, **pair_fields(labels or {}))
        for score, (aspect, opinion), labels in in_order
    )


def _terms(candidates: list[_Candidate], paired: list[Span | None]) -> tuple[Span, ...]:
    """Returns every term of a pair, and the best of the other terms that overlap none of them."""
    certain = [_Candidate(2.0, (span,)) for span in {*paired} if span]
    known = {term.spans for term in certain}
    others = [term for term in candidates if term.spans not in known]
    kept = _best(certain + others) if others else []
    return distinct([*paired, *(term.spans[0] for term in kept)])
