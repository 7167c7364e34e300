"""Says why a prediction's pairs differ from the gold ones."""

from collections.abc import Iterator
from typing import NamedTuple

from paote_allennlp.evaluation.scoring import links, terms_overlap
from paote_allennlp.records import Review, Span

KINDS = {
    "boundary": "the right pair, but a term is too long or too short",
    "missed term": "a gold pair whose aspect or opinion was not found",
    "missed link": "both terms were found, but not paired",
    "wrong link": "two gold terms that do not belong together were paired",
    "invented term": "a predicted pair whose aspect or opinion is not a gold term",
}

Sides = tuple[Span | None, Span | None]


class Mistake(NamedTuple):
    kind: str
    gold: Sides | None
    predicted: Sides | None


def mistakes(gold: Review, predicted: Review) -> Iterator[Mistake]:
    """Yields each missed or extra pair once. A boundary mistake stands for one of each."""
    extra = sorted(links(predicted) - links(gold), key=_position)
    for missed in sorted(links(gold) - links(predicted), key=_position):
        if near := next((link for link in extra if all(map(terms_overlap, link, missed))), None):
            extra.remove(near)
            yield Mistake("boundary", missed, near)
        else:
            yield Mistake(
                "missed link" if _has_both_terms(predicted, missed) else "missed term", missed, None
            )
    for link in extra:
        yield Mistake("wrong link" if _has_both_terms(gold, link) else "invented term", None, link)


def _position(link: Sides) -> list[tuple[int, int]]:
    return [(span.start, span.end) if span else (-1, -1) for span in link]


def _has_both_terms(review: Review, link: Sides) -> bool:
    return all(
        span and any(span.overlaps(term) for term in terms or ())
        for span, terms in zip(link, (review.aspects, review.opinions), strict=True)
    )
