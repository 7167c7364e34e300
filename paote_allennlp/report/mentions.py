"""Turns extracted reviews into the mentions of topics that a report counts."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from paote_allennlp.errors import DataError
from paote_allennlp.records import SKIPPED, ErrorRow, Pair, Review
from paote_allennlp.report.dates import DateOrder, periods_of
from paote_allennlp.report.ratings import on_one_scale
from paote_allennlp.report.topics import UNSTATED, TopicEdits, folded, group, wording

_PASTED_LENGTH = 80
_LISTED_PRODUCTS = 10
_NO_VALUE = re.compile(r"n/?a|nan|nat|none|null|-+", re.IGNORECASE)


@dataclass(slots=True, eq=False)
class ReviewFacts:
    """Holds all that a report may know of a review. Its other fields could name the reviewer."""

    text: str
    product: str | None
    rating: float | None
    period: str | None


class Mention(NamedTuple):
    """Places one pair of a review under its topic."""

    review: ReviewFacts
    pair: Pair
    topic: str
    aspect_wording: str
    opinion_wording: str

    @property
    def score(self) -> float:
        return 1.0 if self.pair.score is None else self.pair.score

    @property
    def polarity(self) -> str:
        return self.pair.polarity or "neutral"


@dataclass
class Tally:
    """Holds the reviews that a report counts, and their mentions."""

    reviews: list[ReviewFacts] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    """This counts the rows, opinions, ratings and dates that could not be used, by cause."""
    has_mixed_scales: bool = False

    @property
    def requests(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.pair.request]

    def by_product(self) -> dict[str, "Tally"]:
        """Gives each product's own tally. The product with the most reviews comes first."""
        tallies: dict[str, Tally] = defaultdict(Tally)
        for review in self.reviews:
            tallies[review.product or ""].reviews.append(review)
        for mention in self.mentions:
            tallies[mention.review.product or ""].mentions.append(mention)
        tallies.pop("", None)
        return dict(sorted(tallies.items(), key=lambda item: (-len(item[1].reviews), item[0])))


def of_products(
    rows: Sequence[Review | ErrorRow], products: Collection[str]
) -> list[Review | ErrorRow]:
    """Keeps the error rows and the reviews of these products. A product without any is an error."""
    names = {_field(row, "product") for row in rows if isinstance(row, Review)} - {""}
    for product in products:
        if folded(product) not in map(folded, names):
            known = ", ".join(f"{name!r:.60}" for name in sorted(names)[:_LISTED_PRODUCTS])
            hint = f"The products include {known}" if known else "No review names its product"
            raise DataError(f"there is no review of {product!r}. {hint}")
    wanted = {*map(folded, products)}
    names = {name for name in names if folded(name) in wanted}
    return [row for row in rows if isinstance(row, ErrorRow) or _field(row, "product") in names]


def tally_of(
    rows: Iterable[Review | ErrorRow],
    topic_edits: TopicEdits,
    date_order: DateOrder | None = None,
    without: Container[str] = (),
) -> Tally:
    """Counts each review once. `without` may name `ratings` and `dates`, which then stay unread."""
    left_out: Counter[str] = Counter()
    reviews = [*_countable(rows, left_out)]
    products = [_field(review, "product") for review in reviews]
    ratings = ["" if "ratings" in without else _field(review, "rating") for review in reviews]
    dates = ["" if "dates" in without else _field(review, "date") for review in reviews]

    product_names = _commonest_spellings(filter(None, products))
    values, has_mixed_scales = on_one_scale(ratings)
    periods = periods_of([*filter(None, dates)], date_order)
    left_out["ratings"] = _count_unreadable("rating", ratings, values)
    left_out["dates"] = _count_unreadable("date", dates, periods)
    facts = [
        ReviewFacts(review.text, product_names.get(product), values.get(rating), periods.get(day))
        for review, product, rating, day in zip(reviews, products, ratings, dates, strict=True)
    ]
    pairs = [
        (own, pair)
        for own, review in zip(facts, reviews, strict=True)
        for pair in review.pairs or ()
    ]
    originals = [*_not_pasted(pairs)]
    left_out["pasted_opinions"] = len(pairs) - len(originals)
    return Tally(facts, _mentions(originals, topic_edits), left_out, has_mixed_scales)


def _countable(rows: Iterable[Review | ErrorRow], left_out: Counter[str]) -> Iterator[Review]:
    """Yields the reviews that count, and adds the cause of each other row to `left_out`."""
    seen = set()
    for row in rows:
        if isinstance(row, ErrorRow):
            left_out["error_rows"] += 1
        elif SKIPPED in row.fields:
            left_out["other_languages"] += 1
        elif not row.text.strip():  # It is a rating alone, or a spreadsheet's row of totals.
            left_out["without_text"] += 1
        elif (key := (_field(row, "id"), _field(row, "product"), row.text)) in seen:
            left_out["repeated_rows"] += 1
        else:
            if _field(row, "id"):
                seen.add(key)
            yield row


def _commonest_spellings(names: Iterable[str]) -> dict[str, str]:
    """Maps each name to the commonest one that differs from it only in letter case or spacing."""
    commonest: dict[str, str] = {}
    return {
        name: commonest.setdefault(folded(name), name) for name, _ in Counter(names).most_common()
    }


def _count_unreadable(role: str, written: Sequence[str], readable: Container[str]) -> int:
    """Counts the values that could not be read, and raises if they are most of those given."""
    unreadable = [text for text in written if text and text not in readable]
    puzzling = [text for text in unreadable if not _NO_VALUE.fullmatch(text)]
    given = len(puzzling) + sum(text in readable for text in written)
    if 2 * len(puzzling) > given:
        raise DataError(
            f"{len(puzzling):,} of {given:,} {role}s cannot be read, such as {puzzling[0]!r:.80}. "
            f"Name another column with --{role}-column NAME, or give --without {role}s"
        )
    return len(unreadable)


def _not_pasted(pairs: Iterable[tuple[ReviewFacts, Pair]]) -> Iterator[tuple[ReviewFacts, Pair]]:
    """Leaves out a pair whose long passage stood in an earlier review, as a signature does."""
    first_texts: dict[int, str] = {}
    for review, pair in pairs:
        text = review.text
        start = min((side.start for side in pair.stated), default=len(text))
        passage = text[start : start + _PASTED_LENGTH]
        if len(passage) < _PASTED_LENGTH or first_texts.setdefault(hash(passage), text) == text:
            yield review, pair


def _mentions(pairs: Sequence[tuple[ReviewFacts, Pair]], topic_edits: TopicEdits) -> list[Mention]:
    """Places each pair under its topic, unless the user hides that topic."""
    aspect_wording, opinion_wording = cache(wording), cache(folded)
    aspects = [aspect_wording(pair.aspect.text) if pair.aspect else UNSTATED for _, pair in pairs]
    topics = group(Counter(aspects), topic_edits)
    return [
        Mention(
            review,
            pair,
            topics[aspect],
            aspect,
            opinion_wording(pair.opinion.text) if pair.opinion else "",
        )
        for (review, pair), aspect in zip(pairs, aspects, strict=True)
        if aspect in topics
    ]


def _field(review: Review, name: str) -> str:
    value = review.fields.get(name)
    return "" if value is None else str(value).strip()
