"""Defines the one record that serves as input, as gold label and as output."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, NamedTuple

POLARITIES = ("positive", "negative", "neutral")
POLARITY_NAMES = {name: polarity for polarity in POLARITIES for name in (polarity, polarity[:3])}
SKIPPED = "skipped"
"""This field says why a model passed over a review."""
LANGUAGE = "language"
"""This field holds the ISO 639-1 code of a review's language."""
UNSPACED = r"\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
"""These ranges hold the letters of Chinese and Japanese, which put no space between words."""

Range = tuple[int, int]
"""A range is a half-open run of words."""


@dataclass(frozen=True, order=True)
class Span:
    """A span is a term, with its half-open position in the text of its review.

    Attributes:
        start: The position of the term's first character, counted in code points.
        end: The position after its last character.
        text: The term as the review spells it.
    """

    start: int
    end: int
    text: str

    @classmethod
    def of(cls, text: str, start: int, end: int) -> "Span":
        if not 0 <= start < end <= len(text):
            raise ValueError(f"the span {start}:{end} does not fit a text of length {len(text)}")
        return cls(start, end, text[start:end])

    def overlaps(self, other: "Span") -> bool:
        """Tells whether the two spans share a character."""
        return self.start < other.end and other.start < self.end

    def to_json(self) -> dict[str, Any]:
        """Returns the span as it stands in a JSONL record."""
        return {"text": self.text, "start": self.start, "end": self.end}


@dataclass(frozen=True)
class Pair:
    """A pair is an opinion, and the aspect that it is about.

    Attributes:
        aspect: What the opinion is about, or `None` where the text leaves that unsaid.
        opinion: The words that judge the aspect, or `None` where the text has none.
        polarity: One of `positive`, `negative` and `neutral`, where the data or the model has it.
        category: The pair's theme or category, where the data or the model has one.
        score: The chance that a predicted pair is right, from 0 to 1.
        request: Whether the opinion is a wish for something new or changed.
    """

    aspect: Span | None
    opinion: Span | None
    polarity: str | None = None
    category: str | None = None
    score: float | None = None
    request: bool = False

    @property
    def stated(self) -> list[Span]:
        """Lists those of the aspect and the opinion that the text states."""
        return [side for side in (self.aspect, self.opinion) if side]

    def to_json(self) -> dict[str, Any]:
        """Returns the pair as it stands in a JSONL record."""
        details = {
            "polarity": self.polarity,
            "category": self.category,
            "request": self.request or None,
            "score": self.score,
        }
        return {
            "aspect": self.aspect and self.aspect.to_json(),
            "opinion": self.opinion and self.opinion.to_json(),
            **{name: value for name, value in details.items() if value is not None},
        }


class Section(NamedTuple):
    """A part of a review's text whose heading, such as "Cons", tells its polarity."""

    start: int
    end: int
    polarity: str


@dataclass(frozen=True)
class Review:
    """A review is a text and its labels.

    For each kind of label, `None` means "not labelled", and an empty tuple means "there are none".

    Attributes:
        text: The review as it was written.
        aspects: The terms that name what is judged, in reading order.
        opinions: The terms that judge, in reading order.
        pairs: The opinions, each with its aspect.
        tokens: The words, where they are given. The text is then these words joined by single
            spaces.
        fields: What is carried from input to output, such as `id`, `product`, `rating` and `date`.
        line: The line on which a labelled file has the review, for use in messages.
        is_one_sentence: Whether a benchmark gives the tokens as one unit, which is then never
            split.
        sections: The parts of an input's text that came from columns of pros or of cons.
    """

    text: str
    aspects: tuple[Span, ...] | None = None
    opinions: tuple[Span, ...] | None = None
    pairs: tuple[Pair, ...] | None = None
    tokens: tuple[str, ...] | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)
    line: int | None = field(default=None, compare=False, repr=False)
    is_one_sentence: bool = field(default=False, compare=False, repr=False)
    sections: tuple[Section, ...] = field(default=(), compare=False, repr=False)

    def with_pairs(self, pairs: Iterable[Pair]) -> "Review":
        """Returns the review with these pairs, and with their terms as its only terms."""
        unique = tuple(dict.fromkeys(pairs))
        aspects, opinions = distinct(p.aspect for p in unique), distinct(p.opinion for p in unique)
        return replace(self, aspects=aspects, opinions=opinions, pairs=unique)

    def with_polarity_of(self, sections: Iterable[Section]) -> "Review":
        """Gives each pair the polarity of the section that it stands in."""
        review = self
        for start, end, polarity in sections:
            pairs = review.pairs and tuple(
                replace(pair, polarity=polarity)
                if pair.stated and start <= pair.stated[-1].start < end
                else pair
                for pair in review.pairs
            )
            review = replace(review, pairs=pairs)
        return review

    def excerpt(self, start: int, end: int) -> "Review":
        """Returns a part of the text, with the labels that lie wholly within it."""
        text = self.text[start:end]
        sides = [side for pair in self.pairs or () for side in pair.stated]
        moved: dict[Span | None, Span | None] = {None: None} | {
            span: Span.of(text, span.start - start, span.end - start)
            for span in distinct([*(self.aspects or ()), *(self.opinions or ()), *sides])
            if start <= span.start and span.end <= end
        }
        return replace(
            self,
            text=text,
            aspects=self.aspects and distinct(map(moved.get, self.aspects)),
            opinions=self.opinions and distinct(map(moved.get, self.opinions)),
            pairs=self.pairs
            and tuple(
                replace(pair, aspect=moved[pair.aspect], opinion=moved[pair.opinion])
                for pair in self.pairs
                if pair.aspect in moved and pair.opinion in moved
            ),
            tokens=self.tokens and tuple(text.split(" ")),
        )

    def to_json(self) -> dict[str, Any]:
        """Returns the review as a JSONL record."""
        row = {"id": self.fields["id"]} if "id" in self.fields else {}
        row |= {"text": self.text, **self.fields}
        if self.tokens is not None:
            row["tokens"] = list(self.tokens)
        for name in ("aspects", "opinions", "pairs"):
            if (labels := getattr(self, name)) is not None:
                row[name] = [label.to_json() for label in labels]
        return row


@dataclass(frozen=True)
class ErrorRow:
    """An error row stands in the output for a row that could not be read."""

    line: int
    error: str

    def to_json(self) -> dict[str, Any]:
        return {"line": self.line, "error": self.error}


def polarity_named(name: object) -> str:
    if not (polarity := POLARITY_NAMES.get(str(name).strip().lower())):
        raise ValueError(f"the polarity {name!r:.80} is not one of {', '.join(POLARITIES)}")
    return polarity


def distinct(spans: Iterable[Span | None]) -> tuple[Span, ...]:
    """Returns each explicit term once, in reading order."""
    return tuple(sorted({span for span in spans if span}))


class Tokens:
    """Builds a review from words and labels that count in words, as the benchmarks do."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = tuple(words)
        self.text = " ".join(words)
        self.starts = list(accumulate((len(word) + 1 for word in words), initial=0))

    def span(self, start: int, end: int) -> Span:
        if not 0 <= start < end <= len(self.words):
            raise ValueError(f"words {start}:{end} do not fit a sentence of {len(self.words)}")
        return Span.of(self.text, self.starts[start], self.starts[end] - 1)

    def tagged(self, tags: Sequence[str]) -> list[Span]:
        """Returns the terms that a sequence of B, I and O tags marks."""
        if len(tags) != len(self.words):
            raise ValueError(f"there are {len(tags)} tags for {len(self.words)} words")
        return [self.span(*term) for term in bio_ranges(tags)]

    def review(
        self,
        pairs: Iterable[Pair] | None,
        aspects: Iterable[Span] = (),
        opinions: Iterable[Span] = (),
        **fields: str,
    ) -> Review:
        unique = tuple(dict.fromkeys(pairs or ()))
        return Review(
            self.text,
            aspects=distinct([*aspects, *(pair.aspect for pair in unique)]),
            opinions=distinct([*opinions, *(pair.opinion for pair in unique)]),
            pairs=None if pairs is None else unique,
            tokens=self.words,
            fields=fields,
            is_one_sentence=True,
        )


def bio_ranges(tags: Iterable[str]) -> list[Range]:
    """Returns the runs that B, I and O tags mark. An I that follows no term begins one."""
    runs: list[Range] = []
    for position, tag in enumerate(tags):
        if tag == "I" and runs and runs[-1][1] == position:
            runs[-1] = (runs[-1][0], position + 1)
        elif tag in ("B", "I"):
            runs.append((position, position + 1))
        elif tag != "O":
            raise ValueError(f"the tag {tag!r} is not B, I or O")
    return runs
