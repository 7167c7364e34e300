"""Cuts sentences into the overlapping windows that a model reads."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from operator import attrgetter

from more_itertools import constrained_batches, flatten, split_after

from paote_allennlp.records import Range, Review, Span
from paote_allennlp.text.segmenter import Segmenter, Word

MAX_PIECES = 128

_FORM = attrgetter("form")


@dataclass(frozen=True)
class Window:
    """A window is a sentence, a part of a long one, or several short ones."""

    words: tuple[Word, ...]
    pieces: int

    @cached_property
    def forms(self) -> tuple[str, ...]:
        return tuple(map(_FORM, self.words))

    def span(self, text: str, words: Range) -> Span:
        return Span.of(text, self.words[words[0]].start, self.words[words[1] - 1].end)

    def touched(self, span: Span) -> Range | None:
        """Returns the words that a span has any character in."""
        start = bisect_right(self.words, span.start, key=lambda word: word.end)
        end = bisect_left(self.words, span.end, key=lambda word: word.start)
        return (start, end) if start < end else None

    def holds(self, span: Span) -> bool:
        """Tells whether the whole span is here, leaving aside white space at its edges."""
        start = span.end - len(span.text.lstrip())
        end = span.start + len(span.text.rstrip())
        inside = self.words[0].start <= start and end <= self.words[-1].end
        return inside and self.touched(span) is not None


@dataclass(frozen=True)
class Splitter:
    """Cuts a review into windows of at most `max_pieces`, which in a long sentence overlap.

    Neighbouring sentences share a window, and so are read together, while they fit in
    `context_pieces`.
    """

    segmenter: Segmenter
    count_pieces: Callable[[str], int]
    max_pieces: int
    skips_other_languages: bool = False
    context_pieces: int = 0

    def __call__(self, review: Review) -> list[Window]:
        sentences = self.segmenter.sentences(review)
        passages = self._passages(sentences) if self.context_pieces else sentences
        return [window for words in passages for window in self._windows(words)]

    def _passages(self, sentences: Iterable[list[Word]]) -> Iterator[list[Word]]:
        # A heading such as "Cons:" stays with the sentence below it.
        units = split_after(map(_closed, sentences), lambda words: words[-1].form != ":")
        batches = constrained_batches(
            ([*flatten(unit)] for unit in units),
            min(self.context_pieces, self.max_pieces),
            get_len=lambda words: sum(self._counts(words)),
            strict=False,
        )
        return ([*flatten(batch)] for batch in batches)

    def _counts(self, words: Iterable[Word]) -> Iterator[int]:
        return map(self.count_pieces, map(_FORM, words))

    def _windows(self, words: Sequence[Word]) -> Iterator[Window]:
        before = list(accumulate(self._counts(words), initial=0))
        start = end = 0
        while end < len(words):
            end = max(end + 1, bisect_right(before, before[start] + self.max_pieces) - 1)
            start = min(end - 1, max(start, bisect_left(before, before[end] - self.max_pieces)))
            yield Window(tuple(words[start:end]), before[end] - before[start])
            start = bisect_left(before, before[end] - self.max_pieces // 3)


def _closed(words: list[Word]) -> list[Word]:
    """Shows the model where a sentence ends, by a full stop that takes up no room in the text."""
    last = words[-1]
    return words if last.form[-1] in ".!?:" else [*words, Word(".", last.end, last.end)]
