"""Counts what labelled reviews hold, and lists what would hold a model back."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from paote_allennlp.corpora.pool import text_key
from paote_allennlp.records import Pair, Review, Span
from paote_allennlp.text.windows import Window


class ModelLimits(NamedTuple):
    """The limits say which labels a model can match."""

    max_span_width: int | None
    learns_implicit: bool


class Problem(NamedTuple):
    """A problem is a kind of fault in labelled data, with what to do about it."""

    what: str
    next_step: str

    def describe(self, cases: Sequence[str], shown: int) -> str:
        listed = "; ".join(cases[:shown]) + ("; ..." if cases[shown:] else "")
        return f"{len(cases):,} {self.what}: {listed}. {self.next_step}."


class LabelCheck(NamedTuple):
    """A check counts the labels in one line, and lists the cases of each problem by place."""

    summary: str
    problems: dict[Problem, list[str]]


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


def check_labels(
    reviews: Sequence[Review], split: Sequence[Sequence[Window]], limits: ModelLimits
) -> LabelCheck:
    """Checks the reviews against a model's limits. `split` holds the windows of each review."""
    problems = defaultdict(list)
    earlier: dict[str, tuple[str, object]] = {}
    reachable = 0
    for number, (review, windows) in enumerate(zip(reviews, split, strict=True), start=1):
        where = place_of(review, number)
        cases, own_reachable = _check_review(review, windows, limits)
        reachable += own_reachable
        for problem, words in cases:
            problems[problem].append(f"{where}: {words!r:.80}")
        labels = {(*(text_key(s.text) for s in p.stated), p.polarity) for p in review.pairs or ()}
        first, first_labels = earlier.setdefault(key := text_key(review.text), (where, labels))
        if key and labels is not first_labels:
            problem = _REPEAT if labels == first_labels else _CONTRADICTION
            problems[problem].append(f"{where}: {first}")
    return LabelCheck(_summary(reviews, reachable), dict(problems))


def place_of(review: Review, number: int) -> str:
    """Names a review by its line, or else by its id, or else by its number."""
    if review.line:
        return f"line {review.line}"
    return f"id {review.fields['id']}" if "id" in review.fields else f"review {number}"


def _summary(reviews: Sequence[Review], reachable: int) -> str:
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
    ceiling = f" A model can reach {reachable / len(pairs):.1%} of the pairs." if pairs else ""
    return ", ".join(f"{count:,} {name}" for name, count in (+counts).items()) + f".{ceiling}"


def _check_review(
    review: Review, windows: Sequence[Window], limits: ModelLimits
) -> tuple[list[tuple[Problem, str]], int]:
    """Returns each problem with the words that have it, and how many pairs a model can reach."""
    terms = [*(review.aspects or ()), *(review.opinions or ())]
    spans = {*terms, *(side for pair in review.pairs or () for side in pair.stated)}
    of_term = {span: _term_problem(review, span, windows, limits) for span in spans}
    cases = [(problem, term.text) for term in terms if (problem := of_term[term])]
    polarities: dict[object, str | None] = {}
    reachable = 0
    for pair in review.pairs or ():
        words = " / ".join(side.text for side in pair.stated)
        if problem := _pair_problem(pair, windows, limits):
            cases.append((problem, words))
        elif not any(of_term[side] for side in pair.stated):
            reachable += 1
        key = pair.aspect, pair.opinion, pair.category
        if polarities.setdefault(key, pair.polarity) != pair.polarity:
            cases.append((_TWO_POLARITIES, words))
    return cases, reachable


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
