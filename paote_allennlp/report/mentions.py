"""Extracted reviews, as the mentions of topics that a report counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from paote_allennlp.records import SKIPPED, ErrorRow, Pair, Review
from paote_allennlp.report.fields import periods_of, rating_of
from paote_allennlp.report.topics import UNSTATED, TopicEdits, folded, group, wording

_PASSAGE = 80


@dataclass(slots=True, eq=False)
class ReviewFacts:
    """All that a report may know of a review. Its id and other fields could name the reviewer."""

    text: str
    product: str | None
    rating: float | None
    period: str | None


class Mention(NamedTuple):
    source: ReviewFacts
    pair: Pair
    topic: str
    wording: str
    opinion: str

    @property
    def score(self) -> float:
        return 1.0 if self.pair.score is None else self.pair.score

    @property
    def polarity(self) -> str:
        return self.pair.polarity or "neutral"


@dataclass
class CountedReviews:
    sources: list[ReviewFacts] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    """How many error rows, repeated or skipped rows, ratings and dates could not be used."""

    def by_product(self) -> dict[str, "CountedReviews"]:
        """The product with the most reviews comes first."""
        parts: dict[str, CountedReviews] = defaultdict(CountedReviews)
        for source in self.sources:
            parts[source.product or ""].sources.append(source)
        for mention in self.mentions:
            parts[mention.source.product or ""].mentions.append(mention)
        parts.pop("", None)
        return dict(sorted(parts.items(), key=lambda item: (-len(item[1].sources), item[0])))


def gather(
    rows: Iterable[Review | ErrorRow],
    edits: TopicEdits,
    day_first: bool | None = None,
    product: str | None = None,
) -> CountedReviews:
    counted, seen = CountedReviews(), set()
    fold, word = cache(folded), cache(wording)
    passages: dict[int, str] = {}
    found: list[tuple[ReviewFacts, Pair, str]] = []
    for row in rows:
        if isinstance(row, ErrorRow):
            counted.left_out["error_rows"] += 1
            continue
        name, rating, day, identifier = (_text(row, f) for f in ("product", "rating", "date", "id"))
        if product is not None and fold(name or "") != fold(product):
            continue
        if SKIPPED in row.fields:
            counted.left_out["other_languages"] += 1
            continue
        if not row.text.strip():  # A rating alone, or a spreadsheet's row of totals.
            counted.left_out["without_text"] += 1
            continue
        if identifier and (key := (identifier, name, row.text)) in seen:
            counted.left_out["repeated_rows"] += 1
            continue
        if identifier:
            seen.add(key)
        counted.sources.append(source := ReviewFacts(row.text, name, rating_of(rating), day))
        counted.left_out["ratings"] += bool(rating) and source.rating is None
        for pair in row.pairs or ():
            if _is_pasted(pair, row.text, passages):
                counted.left_out["pasted_opinions"] += 1
            else:
                found.append((source, pair, word(pair.aspect.text) if pair.aspect else UNSTATED))

    periods = periods_of([source.period for source in counted.sources if source.period], day_first)
    names = Counter(source.product for source in counted.sources if source.product)
    commonest = {fold(name): name for name, _ in reversed(names.most_common())}
    for source in counted.sources:
        counted.left_out["dates"] += bool(source.period) and source.period not in periods
        source.period = periods.get(source.period or "")
        source.product = source.product and commonest[fold(source.product)]
    topics = group(Counter(words for _, _, words in found), edits)
    counted.mentions = [
        Mention(source, pair, topics[words], words, fold(pair.opinion.text) if pair.opinion else "")
        for source, pair, words in found
        if words in topics
    ]
    return counted


def _is_pasted(pair: Pair, text: str, passages: dict[int, str]) -> bool:
    """Whether a different review had the same long passage, as a reviewer's signature would."""
    start = min((side.start for side in pair.stated), default=len(text))
    passage = text[start : start + _PASSAGE]
    return len(passage) == _PASSAGE and passages.setdefault(hash(passage), text) != text


def _text(review: Review, name: str) -> str | None:
    value = review.fields.get(name)
    return None if value is None else str(value).strip() or None
