"""Gold labels, window by window."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Optional

from paote_allennlp.extraction.decoding import Asked
from paote_allennlp.extraction.findings import IMPLICIT, Link
from paote_allennlp.extraction.labels import LabelHead, labels_of
from paote_allennlp.records import Range, Review, Span
from paote_allennlp.text.segmenter import Segmenter
from paote_allennlp.text.windows import Window


@dataclass(frozen=True)
class Example:
    """One window of a labelled review."""

    review: Review
    review_number: int
    window: Window
    asked: Asked
    """The gold aspects here, as the TOWE task gives them."""
    segmenter: Segmenter
    convention: Optional[str]
    has_implicit: tuple[bool, bool]
    """Whether the review's source labels implicit aspects, and implicit opinions."""
    heads: tuple[LabelHead, ...]
    """The heads that the review's source has labels for."""

    def terms(self, spans: Optional[Iterable[Span]]) -> list[Range]:
        return [words for span in spans or () if (words := self._words(span))]

    def links(self) -> list[Link]:
        return [
            Link(aspect, opinion, pair.score or 1.0, labels_of(pair, self.heads))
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
