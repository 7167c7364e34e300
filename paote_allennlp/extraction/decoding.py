"""From the findings in a review's windows to the review's terms and pairs."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence

from paote_allennlp.data.records import Pair, Range, Review, Span, distinct
from paote_allennlp.extraction.findings import Findings
from paote_allennlp.text.windows import Window

Asked = dict[Range, list[Span]]
"""The given aspects in one window, by the words that they touch."""

_Candidate = tuple[float, tuple[Span, ...]]


def asked_in(windows: Sequence[Window], aspects: Iterable[Span]) -> list[Asked]:
    asked: list[Asked] = [{} for _ in windows]
    for aspect in aspects:
        index = bisect_left(windows, aspect.start + 1, key=lambda window: window.words[-1].end)
        while index < len(windows) and windows[index].words[0].start < aspect.end:
            if words := windows[index].touched(aspect):
                asked[index].setdefault(words, []).append(aspect)
            index += 1
    return asked


def decode(review: Review, found: Iterable[tuple[Window, Findings]]) -> Review:
    """Of candidates that overlap, within a window or across a seam, the best one stays."""
    aspects: list[_Candidate] = []
    opinions: list[_Candidate] = []
    links: list[_Candidate] = []
    for window, findings in found:
        aspects += [_place(review, window, score, words) for words, score in findings.aspects]
        opinions += [_place(review, window, score, words) for words, score in findings.opinions]
        links += [_place(review, window, score, a, o) for a, o, score in findings.links]
    pairs = _pairs(_best(links))
    return Review(
        review.text,
        aspects=_terms(aspects, [pair.aspect for pair in pairs]),
        opinions=_terms(opinions, [pair.opinion for pair in pairs]),
        pairs=pairs,
        fields=review.fields,
    )


def decode_answers(review: Review, found: Iterable[tuple[Window, Asked, Findings]]) -> Review:
    """The opinions of the review's given aspects, which are returned exactly as they came."""
    opinions: dict[Span, list[_Candidate]] = defaultdict(list)
    for window, asked, findings in found:
        for link in findings.links:
            for aspect in asked[link.aspect]:
                opinions[aspect].append(_place(review, window, link.score, link.opinion))
    pairs = _pairs(
        (score, (aspect, opinion))
        for aspect, candidates in opinions.items()
        for score, (opinion,) in _best(candidates)
    )
    listed = distinct(pair.opinion for pair in pairs)
    return Review(review.text, review.aspects, listed, pairs, fields=review.fields)


def _place(review: Review, window: Window, score: float, *terms: Range) -> _Candidate:
    """A candidate in the review's own offsets. It is void if a term is nothing but punctuation."""
    spans = []
    for start, end in terms:
        worded = [i for i in range(start, end) if any(map(str.isalnum, window.words[i].form))]
        if not worded:
            return score, ()
        # A term may begin or end with a bracket, a quote or a sign, but not with a stop.
        while start < worded[0] and _is_stop(window.words[start].form):
            start += 1
        while end - 1 > worded[-1] and _is_stop(window.words[end - 1].form):
            end -= 1
        spans.append(window.span(review.text, (start, end)))
    return score, tuple(spans)


def _is_stop(form: str) -> bool:
    return not form.strip(".,;:!?-\u2013\u2014")


def _best(candidates: Iterable[_Candidate]) -> list[_Candidate]:
    """Drops each candidate whose every term overlaps that of a better one."""
    kept = []
    covering: dict[int, list[tuple[Span, ...]]] = defaultdict(list)
    for score, spans in sorted(candidates, key=lambda candidate: (-candidate[0], candidate[1])):
        if not spans:
            continue
        places = range(spans[0].start, spans[0].end)
        rivals = {rival for place in places for rival in covering[place]}
        if not any(all(map(Span.overlaps, spans, rival)) for rival in rivals):
            kept.append((score, spans))
            for place in places:
                covering[place].append(spans)
    return kept


def _pairs(links: Iterable[_Candidate]) -> tuple[Pair, ...]:
    in_order = sorted(links, key=lambda link: link[1])
    return tuple(Pair(spans[0], spans[1], score=round(score, 4)) for score, spans in in_order)


def _terms(candidates: list[_Candidate], paired: list[Span | None]) -> tuple[Span, ...]:
    """Every term of a pair, and the best of the other terms that overlap none of those."""
    certain: list[_Candidate] = [(2.0, (span,)) for span in paired if span]
    return distinct([*paired, *(spans[0] for _, spans in _best(certain + candidates))])
