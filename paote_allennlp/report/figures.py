"""Works out the report's figures. Every count is of distinct reviews."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from math import sqrt
from statistics import fmean
from typing import Any

from paote_allennlp.records import POLARITIES
from paote_allennlp.report.mentions import Mention, ReviewFacts, Tally

Figures = dict[str, Any]

_TYPICAL_WORDS = 4
_BARE_NEGATIONS = ("no", "not", "never")
_LISTED_WORDINGS = 12
_RECENT_SHARE = 0.25
# A rise needs this many complaints, this ratio to the earlier share, and this z-score.
_RISE_COUNT, _RISE_RATIO, _RISE_Z = 5, 1.5, 3.0


def figures(tally: Tally, min_score: float = 0.0) -> Figures:
    """Gives the figures of all reviews and of each topic. The most mentioned topic comes first."""
    by_topic = defaultdict(list)
    for mention in tally.mentions:
        if mention.score >= min_score:
            by_topic[mention.topic].append(mention)
    periods = _by_period(tally.reviews)
    recent = _recent(periods)
    topics = [_topic(name, mentions, periods, recent) for name, mentions in by_topic.items()]
    return {
        "reviews": len(tally.reviews),
        "rating": _mean_rating(tally.reviews),
        "periods": periods,
        "recent_periods": recent,
        "topics": sorted(topics, key=lambda topic: (-topic["reviews"], topic["topic"])),
    }


def _topic(
    name: str, mentions: Sequence[Mention], periods: dict[str, int], recent: list[str]
) -> Figures:
    reviews = {mention.review for mention in mentions}
    topic: Figures = {
        "topic": name,
        "reviews": len(reviews),
        "rating": _mean_rating(reviews),
        "members": _commonest((mention.aspect_wording for mention in mentions), _LISTED_WORDINGS),
    }
    for polarity in POLARITIES:
        topic[polarity] = _opinions([m for m in mentions if m.polarity == polarity])
    topic["request"] = _opinions([mention for mention in mentions if mention.pair.request])
    topic["rise"] = _rise(topic["negative"]["periods"], periods, recent)
    return topic


def _opinions(mentions: Sequence[Mention]) -> Figures:
    reviews = {mention.review for mention in mentions}
    words = (m.opinion_wording for m in mentions if m.opinion_wording not in _BARE_NEGATIONS)
    return {
        "reviews": len(reviews),
        "words": _commonest(words, _TYPICAL_WORDS),
        "periods": _by_period(reviews),
    }


def _commonest(words: Iterable[str], count: int) -> list[str]:
    return [word[:80] for word, _ in Counter(filter(None, words)).most_common(count)]


def _mean_rating(reviews: Collection[ReviewFacts]) -> float | None:
    ratings = [review.rating for review in reviews if review.rating is not None]
    return round(fmean(ratings), 2) if ratings else None


def _by_period(reviews: Iterable[ReviewFacts]) -> dict[str, int]:
    return dict(sorted(Counter(review.period for review in reviews if review.period).items()))


def _recent(periods: dict[str, int]) -> list[str]:
    """Gives the fewest latest periods that hold a quarter of the dated reviews."""
    recent: list[str] = []
    for period in reversed(periods):
        if sum(map(periods.__getitem__, recent)) < _RECENT_SHARE * sum(periods.values()):
            recent.insert(0, period)
    return recent


def _rise(complaints: dict[str, int], periods: dict[str, int], recent: list[str]) -> Figures | None:
    """Gives the recent share of reviews that complain, if it is clearly above the earlier one."""
    count, reviews = (sum(counts.get(p, 0) for p in recent) for counts in (complaints, periods))
    total, dated = sum(complaints.values()), sum(periods.values())
    if count < _RISE_COUNT or reviews == dated:
        return None
    now, before, pooled = count / reviews, (total - count) / (dated - reviews), total / dated
    error = sqrt(pooled * (1 - pooled) * (1 / reviews + 1 / (dated - reviews)))
    if now < _RISE_RATIO * before or now - before < _RISE_Z * error:
        return None
    return {"reviews": count, "share": round(now, 4), "earlier_share": round(before, 4)}
