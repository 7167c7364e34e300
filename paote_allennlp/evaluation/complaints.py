"""Measures of what a reader of reviews would miss, which forgive an opinion's exact boundary."""

from collections.abc import Callable
from dataclasses import dataclass

from paote_allennlp.records import Pair, Review, Span


@dataclass(frozen=True)
class Share:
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
        "complaints_heard": _heard(gold, predicted, _is_complaint),
        "complaints_true": _true(gold, predicted, _is_complaint),
        "requests_heard": _heard(gold, predicted, _is_request),
        "requests_true": _true(gold, predicted, _is_request),
        "categories_right": _categories_right(gold, predicted),
    }


def _is_complaint(pair: Pair) -> bool:
    return pair.polarity == "negative"


def _is_request(pair: Pair) -> bool:
    return pair.request


def _heard(gold: Review, predicted: Review, counts: Callable[[Pair], bool]) -> Share:
    """A gold opinion without a span is heard by any such pair in its review."""
    wanted, found = _opinions(gold, counts), _opinions(predicted, counts)
    return Share(sum(_meets(span, found) if span else bool(found) for span in wanted), len(wanted))


def _true(gold: Review, predicted: Review, counts: Callable[[Pair], bool]) -> Share:
    wanted, found = _opinions(gold, counts), _opinions(predicted, counts)
    return Share(
        sum(_meets(span, wanted) if span else None in wanted for span in found), len(found)
    )


def _categories_right(gold: Review, predicted: Review) -> Share:
    """Of the predicted pairs whose opinion was also marked, those with a category marked there."""
    labelled = [(p.opinion, p.category) for p in gold.pairs or () if p.opinion and p.category]
    verdicts = [
        pair.category in marked
        for pair in predicted.pairs or ()
        if pair.opinion
        and (marked := {name for span, name in labelled if span.overlaps(pair.opinion)})
    ]
    return Share(sum(verdicts), len(verdicts))


def _opinions(review: Review, counts: Callable[[Pair], bool]) -> set[Span | None]:
    return {pair.opinion for pair in review.pairs or () if counts(pair)}


def _meets(span: Span, others: set[Span | None]) -> bool:
    return any(other and span.overlaps(other) for other in others)
