"""What a labelled dataset holds, and what would hold a model back."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from paote_allennlp.corpora.pool import text_key
from paote_allennlp.records import Pair, Review, Span
from paote_allennlp.text.windows import Window


class ModelLimits(NamedTuple):
    """What a model can match."""

    max_span_width: int | None
    learns_implicit: bool


class Problem(NamedTuple):
    what: str
    next_step: str


_BOUNDARY = Problem(
    "terms that miss a word boundary, widened for training, count as misses", "Mark whole words"
)
_LONG_TERM = Problem(
    "terms that cross a sentence or a window count as misses", "Keep a term within its sentence"
)
_LONG_PAIR = Problem(
    "pairs that cross a sentence or a window count as misses",
    "Leave the aspect implicit where it is named in another sentence",
)
_IMPLICIT = Problem("pairs with an implicit side count as misses", "Use SpanMlt, which learns them")
_REPEAT = Problem("reviews repeat an earlier one", "Remove them, or they weigh double")
_CONTRADICTION = Problem("reviews repeat an earlier one with other labels", "Choose one labelling")
_TWO_POLARITIES = Problem("pairs have two polarities", "Choose one")


def summary(
    reviews: Sequence[Review], split: Sequence[Sequence[Window]], limits: ModelLimits
) -> str:
    pairs = [pair for review in reviews for pair in review.pairs or ()]
    counts = Counter(
        {
            "reviews": len(reviews),
            "without a pair": sum(review.pairs == () for review in reviews),
            "aspects": sum(len(review.aspects or ()) for review in reviews),
            "opinions": sum(len(review.opinions or ()) for review in reviews),
            "pairs": len(pairs),
            **Counter(pair.polarity for pair in pairs if pair.polarity),
            "requests": sum(pair.request for pair in pairs),
            "with an implicit side": sum(not (pair.aspect and pair.opinion) for pair in pairs),
            "categories": len({pair.category for pair in pairs} - {None}),
        }
    )
    reached = sum(
        not _pair_problem(pair, windows, limits)
        and not any(_term_problem(review, side, windows, limits) for side in pair.stated)
        for review, windows in zip(reviews, split, strict=True)
        for pair in review.pairs or ()
    )
    ceiling = f" A model can reach {reached / len(pairs):.1%} of the pairs." if pairs else ""
    return ", ".join(f"{count:,} {name}" for name, count in (+counts).items()) + f".{ceiling}"


def problems(
    reviews: Sequence[Review], split: Sequence[Sequence[Window]], limits: ModelLimits
) -> dict[Problem, list[str]]:
    """Each problem's cases, with their places."""
    found = defaultdict(list)
    earlier: dict[str, tuple[str, object]] = {}
    for number, (review, windows) in enumerate(zip(reviews, split, strict=True), start=1):
        where = place(review, number)
        for problem, what in _in_review(review, windows, limits):
            found[problem].append(f"{where}: {what!r:.80}")
        labels = {(*(text_key(s.text) for s in p.stated), p.polarity) for p in review.pairs or ()}
        first, first_labels = earlier.setdefault(key := text_key(review.text), (where, labels))
        if key and labels is not first_labels:
            found[_REPEAT if labels == first_labels else _CONTRADICTION].append(f"{where}: {first}")
    return found


def described(problem: Problem, cases: Sequence[str], shown: int) -> str:
    more = "; ..." if cases[shown:] else ""
    return f"{len(cases):,} {problem.what}: {'; '.join(cases[:shown])}{more}. {problem.next_step}."


def place(review: Review, number: int) -> str:
    if review.line:
        return f"line {review.line}"
    return f"id {review.fields['id']}" if "id" in review.fields else f"review {number}"


def _in_review(
    review: Review, windows: Sequence[Window], limits: ModelLimits
) -> Iterator[tuple[Problem, str]]:
    for span in (*(review.aspects or ()), *(review.opinions or ())):
        if problem := _term_problem(review, span, windows, limits):
            yield problem, span.text
    polarities: dict[object, str | None] = {}
    for pair in review.pairs or ():
        words = " / ".join(side.text for side in pair.stated)
        if problem := _pair_problem(pair, windows, limits):
            yield problem, words
        key = pair.aspect, pair.opinion, pair.category
        if polarities.setdefault(key, pair.polarity) != pair.polarity:
            yield _TWO_POLARITIES, words


def _term_problem(
    review: Review, span: Span, windows: Iterable[Window], limits: ModelLimits
) -> Problem | None:
    window = next((window for window in windows if window.holds(span)), None)
    words = window.touched(span) if window else None
    if not (window and words):
        return _LONG_TERM
    if limits.max_span_width and words[1] - words[0] > limits.max_span_width:
        return Problem(
            f"terms of more than {limits.max_span_width} words count as misses",
            "Shorten them, or raise `max_span_width`",
        )
    return _BOUNDARY if window.span(review.text, words) != span else None


def _pair_problem(pair: Pair, windows: Iterable[Window], limits: ModelLimits) -> Problem | None:
    if not (pair.aspect and pair.opinion):
        return None if limits.learns_implicit else _IMPLICIT
    is_held = any(window.holds(pair.aspect) and window.holds(pair.opinion) for window in windows)
    return None if is_held else _LONG_PAIR
