"""Measures what a reader of reviews would miss, and forgives an opinion's exact boundary."""

from collections.abc import Callable
from dataclasses import dataclass

from paote_allennlp.records import Pair, Review, Span


@dataclass(frozen=True)
class Share:
    """A share counts how many items pass a test, and out of how many."""

    part: int = 0
    whole: int = 0

    def __add__(self, other: "Share") -> "Share":
        return Share(self.part + other.part, self.whole + other.whole)

    @property
    def value(self) -> float:
        return self.part / max(self.whole, 1)


def shares(gold: Review, predicted: Review) -> dict[str, Share]:
    """Returns one review's part in each measure. Opinions that share a span count once."""
    return {
        "complaints_heard": _recall(gold, predicted, _is_complaint),
        "complaints_true": _precision(gold, predicted, _is_complaint),
        "requests_heard": _recall(gold, predicted, _is_request),
        "requests_true": _precision(gold, predicted, _is_request),
        "categories_right": _categories_right(gold, predicted),
    }


def _is_complaint(pair: Pair) -> bool:
    return pair.polarity == "negative"


def _is_request(pair: Pair) -> bool:
    return pair.request


def _recall(gold: Review, predicted: Review, is_counted: Callable[[Pair], bool]) -> Share:
    """Counts the gold opinions found. One without a span needs only a pair of its kind."""
    wanted, found = _opinions(gold, is_counted), _opinions(predicted, is_counted)
    return Share(
        sum(_overlaps_any(span, found) if span else bool(found) for span in wanted), len(wanted)
    )


def _precision(gold: Review, predicted: Review, is_counted: Callable[[Pair], bool]) -> Share:
    wanted, found = _opinions(gold, is_counted), _opinions(predicted, is_counted)
    return Share(
        sum(_overlaps_any(span, wanted) if span else None in wanted for span in found), len(found)
    )


def _categories_right(gold: Review, predicted: Review) -> Share:
    """Counts the predictions on a gold opinion that have one of that opinion's categories."""
    labelled = [(p.opinion, p.category) for p in gold.pairs or () if p.opinion and p.category]
    verdicts = [
        pair.category in marked
        for pair in predicted.pairs or ()
        if pair.opinion
        and (marked := {name for span, name in labelled if span.overlaps(pair.opinion)})
    ]
    return Share(sum(verdicts), len(verdicts))


def _opinions(review: Review, is_counted: Callable[[Pair], bool]) -> set[Span | None]:
    return {pair.opinion for pair in review.pairs or () if is_counted(pair)}


def _overlaps_any(span: Span, others: set[Span | None]) -> bool:
    return any(other and span.overlaps(other) for other in others)
