"""Counts exact-match micro F1. Terms match by position, and recall counts every gold item."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence, Set
from dataclasses import dataclass, replace

from paote_allennlp.records import Pair, Review, Span


@dataclass(frozen=True)
class Counts:
    matched: int = 0
    predicted: int = 0
    gold: int = 0

    @classmethod
    def of(cls, gold: Set[Hashable], predicted: Set[Hashable]) -> "Counts":
        return cls(len(gold & predicted), len(predicted), len(gold))

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.matched + other.matched, self.predicted + other.predicted, self.gold + other.gold
        )

    @property
    def precision(self) -> float:
        return self.matched / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.matched / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.matched / max(self.predicted + self.gold, 1)


def links(review: Review) -> set[tuple[Span | None, Span | None]]:
    """Returns the aspect and the opinion of each pair, without its labels."""
    return {(pair.aspect, pair.opinion) for pair in review.pairs or ()}


def count(gold: Review, predicted: Review, aspects_given: bool = False) -> dict[str, Counts]:
    """Returns one review's counts for each task that its gold labels cover.

    With `aspects_given`, the prediction answers the gold aspects, and the one task is TOWE.
    """
    if aspects_given:
        explicit = {link for link in links(gold) if all(link)}
        return {} if gold.pairs is None else {"towe": Counts.of(explicit, links(predicted))}
    terms = (
        ("aspect", gold.aspects, predicted.aspects),
        ("opinion", gold.opinions, predicted.opinions),
    )
    counts = {
        task: Counts.of({*wanted}, {*(found or ())})
        for task, wanted, found in terms
        if wanted is not None
    }
    if gold.pairs is not None:
        counts["pair"] = Counts.of(links(gold), links(predicted))
        counts["triplet"] = Counts.of({*triplets(gold)}, {*triplets(predicted)})
        counts["quad"] = Counts.of(_quads(gold), _quads(predicted))
    return counts


def is_scored(task: str, total: Counts) -> bool:
    """Tells whether a task is scored. Polarity and categories need gold data that has them."""
    return bool(total.gold) or task not in ("triplet", "quad", "overlap")


def triplets(review: Review) -> list[Pair]:
    labelled = (pair for pair in review.pairs or () if pair.polarity)
    return list(dict.fromkeys(Pair(p.aspect, p.opinion, p.polarity) for p in labelled))


def _quads(review: Review) -> set[Pair]:
    return {
        replace(pair, score=None, request=False) for pair in review.pairs or () if pair.category
    }


def count_overlap(gold: Review, predicted: Review) -> Counts:
    """Matches each triplet to an unused gold one of its polarity whose two sides it overlaps."""
    return match_pairs(triplets(gold), triplets(predicted), is_near)


def match_pairs(
    wanted: Sequence[Pair], found: Sequence[Pair], fits: Callable[[Pair, Pair], bool]
) -> Counts:
    """Matches each found pair to one unused wanted pair that it fits. Equal pairs come first."""
    unused = [pair for pair in wanted if pair not in found]
    for pair in (pair for pair in found if pair not in wanted):
        if near := next((other for other in unused if fits(pair, other)), None):
            unused.remove(near)
    return Counts(len(wanted) - len(unused), len(found), len(wanted))


def is_near(one: Pair, other: Pair) -> bool:
    sides = terms_overlap(one.aspect, other.aspect) and terms_overlap(one.opinion, other.opinion)
    return sides and one.polarity == other.polarity


def terms_overlap(one: Span | None, other: Span | None) -> bool:
    """Tells whether two terms overlap, or are both implicit."""
    return one.overlaps(other) if one and other else one is other


class Scorer:
    """Adds up counts over reviews."""

    def __init__(self) -> None:
        self.totals: dict[str, Counts] = defaultdict(Counts)

    def add(self, gold: Review, predicted: Review, aspects_given: bool = False) -> None:
        for task, counts in count(gold, predicted, aspects_given).items():
            self.totals[task] += counts

    def figures(self) -> dict[str, float]:
        """Returns `pair_f1`, `aspect_recall` and so on, each between 0 and 1."""
        return {
            f"{task}_{measure}": getattr(counts, measure)
            for task, counts in self.totals.items()
            if is_scored(task, counts)
            for measure in ("precision", "recall", "f1")
        }
