"""The one way from reviews to pairs."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from itertools import chain, pairwise
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple, Protocol, Self, TypeVar

from more_itertools import constrained_batches, flatten, map_reduce

from paote_allennlp.evaluation.calibration import Calibrations
from paote_allennlp.extraction.batching import Mapper, in_batches, until
from paote_allennlp.extraction.decoding import asked_in, candidate_pairs, decode, decode_answers
from paote_allennlp.extraction.findings import Findings
from paote_allennlp.extraction.frames import plain_rows
from paote_allennlp.extraction.manifest import READY, READY_MULTILINGUAL
from paote_allennlp.extraction.span_choice import SpanScores
from paote_allennlp.files.rows import parse_input
from paote_allennlp.records import LANGUAGE, SKIPPED, ErrorRow, Range, Review
from paote_allennlp.text.language import is_read_by, language_of, name_of_language
from paote_allennlp.text.multilingual_words import MULTILINGUAL
from paote_allennlp.text.windows import Splitter, Window

Row = TypeVar("Row", Review, Review | ErrorRow)
Result = TypeVar("Result")

Question = tuple[Window, Sequence[Range]]
"""A question is a window, and the aspects in it whose opinions are wanted."""

CHUNK_SIZE = 100_000, 2_000
"""A chunk has at most this many characters, and this many rows."""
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


class Split(NamedTuple):
    """A review, with the back end that reads it and its windows. A skipped one has neither."""

    review: Review
    backend: Backend | None
    windows: list[Window]


_Decoder = Callable[[Backend, Review, list[tuple[Window, Findings]]], Review]


class BaseExtractor:
    """Runs a back end over reviews. `paote_allennlp.Extractor` adds the loading of a model.

    `multilingual` gives the back end for the reviews that the first would skip.
    """

    def __init__(
        self,
        backend: Backend,
        token_budget: int | None = None,
        multilingual: Callable[[], Backend] | None = None,
    ) -> None:
        self.backend = backend
        self._token_budget = token_budget
        self._multilingual = multilingual

    @classmethod
    def of_export(cls, folder: Path, load: Callable[[Path], Backend]) -> Self:
        """The ready English model hands other languages to a second, loaded when first needed."""
        is_ready = folder.resolve() == READY.resolve()
        multilingual = cache(partial(load, READY_MULTILINGUAL)) if is_ready else None
        return cls(load(folder), multilingual=multilingual)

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
        return flatten(self.by_chunk(rows, list, stop))

    def by_chunk(
        self,
        rows: Iterable[Row],
        finish: Callable[[Iterable[Row]], Result],
        stop: Event | None = None,
    ) -> Iterator[Result]:
        """Yields what `finish` makes of each chunk's results."""
        return map(finish, self._chunks(rows, _calibrated, stop))

    def candidates(self, reviews: Iterable[Review]) -> Iterator[Review]:
        """Gives every pair that the model finds, overlapping or not, with its raw score."""
        unlabelled = (replace(review, aspects=None, opinions=None) for review in reviews)
        return flatten(self._chunks(unlabelled, _with_candidates))

    def split(self, review: Review) -> Split:
        """Notes a review's language, and cuts it up for the back end that reads that."""
        backend = self.backend
        own, windows = backend.splitter.segmenter.language, backend.splitter(review)
        if not backend.splitter.skips_other_languages:
            return Split(review, backend, windows)
        language = language_of((word.form for window in windows for word in window.words), own)
        review = replace(review, fields={**review.fields, LANGUAGE: language})
        if is_read_by(own, language):
            return Split(review, backend, windows)
        if self._multilingual and is_read_by(MULTILINGUAL, language):
            backend = self._multilingual()
            return Split(review, backend, backend.splitter(review))
        return Split(_skipped(review), None, [])

    def _chunks(
        self, rows: Iterable[Row], decoder: _Decoder, stop: Event | None = None
    ) -> Iterator[Iterable[Row]]:
        threads = ThreadPoolExecutor(self.backend.workers)
        each = until(stop or Event(), threads.map if self.backend.workers > 1 else map)
        try:
            # While threads run the model on one chunk, this one decodes the last and cuts the next.
            chunks = (self._begin(chunk, decoder, each) for chunk in chunks_of(rows))
            for begun, _ in pairwise(chain(chunks, [()])):
                yield begun
        finally:
            threads.shutdown(cancel_futures=True)

    def _begin(self, chunk: Sequence[Row], decoder: _Decoder, each: Mapper) -> Iterable[Any]:
        prepared = [row if isinstance(row, ErrorRow) else self.split(row) for row in chunk]
        results: dict[tuple[Backend | None, bool], Iterator[Review]] = {}
        for task, splits in map_reduce(
            (s for s in prepared if isinstance(s, Split)), _task
        ).items():
            backend, is_asked = task
            if not backend:
                results[task] = (split.review for split in splits)
                continue
            run = partial(in_batches, budget=self._token_budget or backend.token_budget, each=each)
            results[task] = (
                _answer(backend, splits, run) if is_asked else _find(backend, splits, run, decoder)
            )
        return (
            next(results[_task(row)]).with_polarity_of(row.review.sections)
            if isinstance(row, Split)
            else row
            for row in prepared
        )


def _task(split: Split) -> tuple[Backend | None, bool]:
    return split.backend, split.review.aspects is not None


def _skipped(review: Review) -> Review:
    """A review in a language that the model lacks gets no pairs, since they would be noise."""
    reason = (
        f"the model does not read {name_of_language(review.fields[LANGUAGE])}; to make one that "
        "does, run `allennlp train` with spanmlt_multilingual.jsonnet on labelled reviews"
    )
    return Review(
        review.text, review.aspects or (), (), (), fields={**review.fields, SKIPPED: reason}
    )


def _calibrated(backend: Backend, review: Review, found: list[tuple[Window, Findings]]) -> Review:
    return backend.calibrations.found.applied(decode(review, found))


def _with_candidates(_: Backend, review: Review, found: list[tuple[Window, Findings]]) -> Review:
    return replace(review, pairs=candidate_pairs(review, found))


def _find(
    backend: Backend, splits: list[Split], run: Mapper, decoder: _Decoder
) -> Iterator[Review]:
    # A window that many reviews share ("Great product!") runs once.
    unique = {window.forms: window for split in splits for window in split.windows}
    lengths = [window.pieces + _FRAME_PIECES for window in unique.values()]
    results = run(backend.find, [*unique.values()], lengths)

    def decoded() -> Iterator[Review]:
        findings = dict(zip(unique, results, strict=True))
        for review, _, windows in splits:
            yield decoder(backend, review, [(w, findings[w.forms]) for w in windows])

    return decoded()


def _answer(backend: Backend, splits: list[Split], run: Mapper) -> Iterator[Review]:
    posed = []
    for review, _, windows in splits:
        asked = asked_in(windows, review.aspects or ())
        posed.append([pair for pair in zip(windows, asked, strict=True) if pair[1]])
    questions: list[Question] = [(w, [*asked]) for windows in posed for w, asked in windows]
    lengths = [window.pieces + _FRAME_PIECES for window, _ in questions]
    answers = iter(run(backend.answer, questions, lengths))
    decoded = (
        decode_answers(split.review, [(w, asked, next(answers)) for w, asked in own])
        for split, own in zip(splits, posed, strict=True)
    )
    return map(backend.calibrations.answered.applied, decoded)


def chunks_of(rows: Iterable[Row]) -> Iterator[tuple[Row, ...]]:
    return constrained_batches(rows, *CHUNK_SIZE, get_len=_characters, strict=False)


def _characters(row: Review | ErrorRow) -> int:
    return len(row.text) if isinstance(row, Review) else 0
