"""The one way from reviews to pairs."""

import pkgutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from typing import Any, Protocol, TypeVar

from more_itertools import constrained_batches

from paote_allennlp.data.calibration import Calibrations
from paote_allennlp.data.records import ErrorRow, Range, Review
from paote_allennlp.data.rows import parse_input
from paote_allennlp.extraction.batching import TOKEN_BUDGET, in_batches
from paote_allennlp.extraction.decoding import asked_in, decode, decode_answers
from paote_allennlp.extraction.findings import Findings
from paote_allennlp.text.windows import Splitter, Window

Row = TypeVar("Row", Review, Review | ErrorRow)

Question = tuple[Window, Sequence[Range]]
"""A window, and the aspects in it whose opinions are wanted."""

_CHUNK_CHARACTERS = 200_000
_CHUNK_ROWS = 2_000
_FRAME_PIECES = 2
# Named, not imported: this layer has to work where torch is not installed.
_ARCHIVE_LOADER = "paote_allennlp.plugin.backend:load"


class Backend(Protocol):
    """Runs a model on one batch of windows."""

    splitter: Splitter
    needs_aspects: bool
    calibrations: Calibrations

    def find(self, windows: list[Window]) -> Sequence[Findings]: ...

    def answer(self, questions: list[Question]) -> Sequence[Findings]: ...


class Extractor:
    """Finds aspects, opinions and pairs in reviews of any length."""

    def __init__(self, backend: Backend, token_budget: int = TOKEN_BUDGET) -> None:
        self._backend = backend
        self._token_budget = token_budget

    @classmethod
    def load(cls, model: str | PathLike[str] | None = None) -> "Extractor":
        """Opens a `model.tar.gz` made by `allennlp train`."""
        if model is None:
            raise ValueError(
                "no model is bundled yet: pass the path of a model.tar.gz from `allennlp train`"
            )
        return cls(pkgutil.resolve_name(_ARCHIVE_LOADER)(model))

    def extract(self, texts: str | Iterable[str | Mapping[str, Any] | None]) -> list[Review]:
        """One review for each text, or for each record such as `{"text": ..., "aspects": ...}`."""
        rows = [texts] if isinstance(texts, str | Mapping) else texts
        return list(self.stream(self.parse(row) for row in rows))

    def parse(self, row: Any, keep: Sequence[str] = ()) -> Review:
        """Reads a text or a record, and raises `ValueError` if this model cannot answer it."""
        review = parse_input(row, keep)
        if self._backend.needs_aspects and review.aspects is None and review.text.strip():
            raise ValueError(
                'this model finds the opinions of given aspects: add "aspects": ["screen"] to the '
                "row, or use a SpanMlt or MT-TSMSA model, which finds aspects itself"
            )
        return review

    def stream(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Extracts lazily and in order, a bounded chunk at a time. Error rows pass through."""
        for chunk in constrained_batches(
            rows, _CHUNK_CHARACTERS, _CHUNK_ROWS, get_len=_characters, strict=False
        ):
            reviews = [row for row in chunk if isinstance(row, Review)]
            found = self._find([review for review in reviews if review.aspects is None])
            answered = self._answer([review for review in reviews if review.aspects is not None])
            for row in chunk:
                if isinstance(row, ErrorRow):
                    yield row
                elif row.aspects is None:
                    yield self._backend.calibrations.found.applied(next(found))
                else:
                    yield self._backend.calibrations.answered.applied(next(answered))

    def _find(self, reviews: list[Review]) -> Iterator[Review]:
        split = [self._backend.splitter(review) for review in reviews]
        # A sentence that many reviews share ("Great product!") runs once.
        unique = {window.forms: window for windows in split for window in windows}
        lengths = [window.pieces + _FRAME_PIECES for window in unique.values()]
        results = in_batches(self._backend.find, [*unique.values()], lengths, self._token_budget)
        findings = dict(zip(unique, results, strict=True))
        for review, windows in zip(reviews, split, strict=True):
            yield decode(review, [(window, findings[window.forms]) for window in windows])

    def _answer(self, reviews: list[Review]) -> Iterator[Review]:
        split = []
        for review in reviews:
            windows = self._backend.splitter(review)
            asked = asked_in(windows, review.aspects or ())
            split.append([pair for pair in zip(windows, asked, strict=True) if pair[1]])
        questions: list[Question] = [(w, [*asked]) for windows in split for w, asked in windows]
        lengths = [window.pieces + _FRAME_PIECES for window, _ in questions]
        answers = iter(in_batches(self._backend.answer, questions, lengths, self._token_budget))
        for review, posed in zip(reviews, split, strict=True):
            yield decode_answers(review, [(w, asked, next(answers)) for w, asked in posed])


def _characters(row: Review | ErrorRow) -> int:
    return len(row.text) if isinstance(row, Review) else 0
