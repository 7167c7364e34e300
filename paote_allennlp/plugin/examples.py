"""Gold labels, window by window, and those that no window can teach."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Optional

from paote_allennlp.data.records import Range, Review, Span
from paote_allennlp.extraction.decoding import Asked
from paote_allennlp.extraction.findings import IMPLICIT, Link
from paote_allennlp.text.windows import Window


@dataclass(frozen=True)
class Example:
    """One window of a labelled review."""

    review: Review
    review_number: int
    window: Window
    asked: Asked
    """The gold aspects here, as the TOWE task gives them."""
    silent: Sequence[Span]
    """The review's sentences that hold no pair."""
    convention: Optional[str]
    has_implicit: tuple[bool, bool]
    """Whether the review's source labels implicit aspects, and implicit opinions."""

    def terms(self, spans: Optional[Iterable[Span]]) -> list[Range]:
        return [words for span in spans or () if (words := self._words(span))]

    def links(self) -> list[Link]:
        return [
            Link(aspect, opinion, 1.0, pair.polarity, pair.category)
            for pair in self.review.pairs or ()
            if (aspect := self._words(pair.aspect)) and (opinion := self._words(pair.opinion))
        ]

    def _words(self, span: Optional[Span]) -> Optional[Range]:
        """`None` for a term in another window. One that ends inside a word is widened."""
        if span is None:
            return IMPLICIT
        return self.window.touched(span) if self.window.holds(span) else None

    def to_json(self) -> dict[str, Any]:
        return {**self.review.fields, "words": self.window.forms}


def out_of_reach(
    review: Review, windows: Sequence[Window], max_span_width: Optional[int], learns_implicit: bool
) -> Iterator[tuple[str, str]]:
    """Each gold label that a model cannot match exactly, as (why, what)."""
    for span in (*(review.aspects or ()), *(review.opinions or ())):
        window = next((window for window in windows if window.holds(span)), None)
        words = window.touched(span) if window else None
        if not (window and words):
            yield "terms that cross a sentence or a window", span.text
        elif max_span_width and words[1] - words[0] > max_span_width:
            yield f"terms of more than {max_span_width} words", span.text
        elif window.span(review.text, words) != span:
            yield "terms that miss a word boundary, widened for training", span.text
    for pair in review.pairs or ():
        aspect, opinion = pair.aspect, pair.opinion
        if not (aspect and opinion):
            stated = aspect or opinion
            if not learns_implicit:
                yield "pairs with an implicit side", stated.text if stated else ""
        elif not any(window.holds(aspect) and window.holds(opinion) for window in windows):
            yield "pairs that cross a sentence or a window", f"{aspect.text} / {opinion.text}"
