"""The one way from reviews to pairs."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, pairwise
from threading import Event
from typing import Any, NamedTuple, Protocol, TypeVar

from more_itertools import constrained_batches

from paote_allennlp.evaluation.calibration import Calibrations
from paote_allennlp.extraction.batching import Mapper, in_batches, until
from paote_allennlp.extraction.decoding import asked_in, candidate_pairs, decode, decode_answers
from paote_allennlp.extraction.findings import Findings
from paote_allennlp.extraction.frames import plain_rows
from paote_allennlp.extraction.span_choice import SpanScores
from paote_allennlp.files.rows import parse_input
from paote_allennlp.records import SKIPPED, ErrorRow, Range, Review
from paote_allennlp.text.language import other_language
from paote_allennlp.text.windows import Splitter, Window

Row = TypeVar("Row", Review, Review | ErrorRow)

Question = tuple[Window, Sequence[Range]]
"""A question is a window, and the aspects in it whose opinions are wanted."""

_CHUNK_CHARACTERS = 200_000
_CHUNK_ROWS = 2_000
_FRAME_PIECES = 2


class Backend(Protocol):
    """Runs a model on one batch of windows."""

    splitter: Splitter
    needs_aspects: bool
    calibrations: Calibrations
    token_budget: int
    workers: int
    """This many batches should run at once, on threads."""

    def find(self, windows: list[Window]) -> Sequence[Findings]: ...

    def answer(self, questions: list[Question]) -> Sequence[Findings]: ...

    def span_scores(self, windows: list[Window]) -> SpanScores | None:
        """Gives the probabilities from which a span model chooses. Another model has none."""


class _Split(NamedTuple):
    review: Review
    windows: list[Window]


_Decoder = Callable[[Review, list[tuple[Window, Findings]]], Review]


class BaseExtractor:
    """Runs a back end over reviews. `paote_allennlp.Extractor` adds the loading of a model."""

    def __init__(self, backend: Backend, token_budget: int | None = None) -> None:
        self.backend = backend
        self._token_budget = token_budget or backend.token_budget

    def extract(self, texts: str | Iterable[str | Mapping[str, Any] | None]) -> list[Review]:
        """Returns a review for each text, record or row of a data frame.

        Args:
            texts: One text, or several texts or records. A record such as `{"text": ..., "aspects":
                ["screen"]}` asks for the opinions of those aspects. A missing value is an empty
                text.
        """
        return list(self.stream(map(self.parse, plain_rows(texts))))

    def parse(self, row: Any, keep: Collection[str] = ()) -> Review:
        """Reads a text or a record, and raises `ValueError` if this model cannot answer it."""
        review = parse_input(row, keep)
        if self.backend.needs_aspects and review.aspects is None and review.text.strip():
            raise ValueError(
                'this model finds the opinions of given aspects: add "aspects": ["screen"] to the '
                "row, or use a SpanMlt or MT-TSMSA model, which finds aspects itself"
            )
        return review

    def stream(self, rows: Iterable[Row], stop: Event | None = None) -> Iterator[Row]:
        """Extracts lazily and in order, a bounded chunk at a time.

        Args:
            rows: The reviews, each made as `Review(text)`. Error rows pass through.
            stop: An event that, once set, makes the next batch raise `InterruptedError` and not
                run.
        """
        calibrated = self.backend.calibrations.found.applied
        return self._stream(rows, lambda review, found: calibrated(decode(review, found)), stop)

    def candidates(self, reviews: Iterable[Review]) -> Iterator[Review]:
        """Gives every pair that the model finds, overlapping or not, with its raw score."""
        unlabelled = (replace(review, aspects=None, opinions=None) for review in reviews)
        return self._stream(
            unlabelled, lambda r, found: replace(r, pairs=candidate_pairs(r, found))
        )

    def _stream(
        self, rows: Iterable[Row], decoder: _Decoder, stop: Event | None = None
    ) -> Iterator[Row]:
        threads = ThreadPoolExecutor(self.backend.workers)
        each = until(stop or Event(), threads.map if self.backend.workers > 1 else map)
        try:
            # While threads run the model on one chunk, this one decodes the last and cuts the next.
            chunks = (self._begin(chunk, decoder, each) for chunk in chunks_of(rows))
            for begun, _ in pairwise(chain(chunks, [()])):
                yield from begun
        finally:
            threads.shutdown(cancel_futures=True)

    def _begin(self, chunk: Sequence[Row], decoder: _Decoder, each: Mapper) -> Iterable[Any]:
        prepared = [row if isinstance(row, ErrorRow) else self._split(row) for row in chunk]
        splits = [row for row in prepared if isinstance(row, _Split)]
        found = self._find([s for s in splits if s.review.aspects is None], decoder, each)
        answered = self._answer([s for s in splits if s.review.aspects is not None], each)
        return (
            next(found if row.review.aspects is None else answered).with_polarity_of(
                row.review.sections
            )
            if isinstance(row, _Split)
            else row
            for row in prepared
        )

    def _split(self, review: Review) -> _Split | Review:
        """A review in another language comes back as skipped, since its pairs would be noise."""
        splitter = self.backend.splitter
        own, windows = splitter.segmenter.language, splitter(review)
        forms = (word.form for window in windows for word in window.words)
        if not (splitter.skips_other_languages and (other := other_language(forms, own))):
            return _Split(review, windows)
        reason = {SKIPPED: f"the model reads {own}, and this looks like {other}"}
        return Review(review.text, review.aspects or (), (), (), fields={**review.fields, **reason})

    def _find(self, splits: list[_Split], decoder: _Decoder, each: Mapper) -> Iterator[Review]:
        # A window that many reviews share ("Great product!") runs once.
        unique = {window.forms: window for _, windows in splits for window in windows}
        lengths = [window.pieces + _FRAME_PIECES for window in unique.values()]
        budget = self._token_budget
        results = in_batches(self.backend.find, [*unique.values()], lengths, budget, each)

        def decoded() -> Iterator[Review]:
            findings = dict(zip(unique, results, strict=True))
            for review, windows in splits:
                yield decoder(review, [(window, findings[window.forms]) for window in windows])

        return decoded()

    def _answer(self, splits: list[_Split], each: Mapper) -> Iterator[Review]:
        split = []
        for review, windows in splits:
            asked = asked_in(windows, review.aspects or ())
            split.append([pair for pair in zip(windows, asked, strict=True) if pair[1]])
        questions: list[Question] = [(w, [*asked]) for windows in split for w, asked in windows]
        lengths = [window.pieces + _FRAME_PIECES for window, _ in questions]
        answers = in_batches(self.backend.answer, questions, lengths, self._token_budget, each)
        decoded = (
            decode_answers(review, [(w, asked, next(answers)) for w, asked in posed])
            for (review, _), posed in zip(splits, split, strict=True)
        )
        return map(self.backend.calibrations.answered.applied, decoded)


def chunks_of(rows: Iterable[Row]) -> Iterator[tuple[Row, ...]]:
    return constrained_batches(rows, _CHUNK_CHARACTERS, _CHUNK_ROWS, _characters, strict=False)


def _characters(row: Review | ErrorRow) -> int:
    return len(row.text) if isinstance(row, Review) else 0
