"""The report's figures. Every count is of distinct reviews."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from math import sqrt
from statistics import fmean
from typing import Any

from paote_allennlp.records import POLARITIES
from paote_allennlp.report.mentions import CountedReviews, Mention, ReviewFacts

Figures = dict[str, Any]

_TYPICAL_WORDS = 4
_UNTELLING = ("no", "not", "never")
_MEMBERS = 12
_RECENT_SHARE = 0.25
# What a rise needs: complaints, their ratio to the earlier share, and its z-score.
_RISE_COUNT, _RISE_RATIO, _RISE_Z = 5, 1.5, 3.0


def figures(counted: CountedReviews, min_score: float = 0.0) -> Figures:
    """Every topic, the most mentioned first."""
    by_topic = defaultdict(list)
    for mention in counted.mentions:
        if mention.score >= min_score:
            by_topic[mention.topic].append(mention)
    periods = _by_period(counted.sources)
    recent = _recent(periods)
    topics = [_topic(name, found, periods, recent) for name, found in by_topic.items()]
    return {
        "reviews": len(counted.sources),
        "rating": _mean_rating(counted.sources),
        "periods": periods,
        "recent_periods": recent,
        "topics": sorted(topics, key=lambda topic: (-topic["reviews"], topic["topic"])),
    }


def _topic(
    name: str, mentions: Sequence[Mention], periods: dict[str, int], recent: list[str]
) -> Figures:
    sources = {mention.source for mention in mentions}
    topic: Figures = {
        "topic": name,
        "reviews": len(sources),
        "rating": _mean_rating(sources),
        "members": _commonest((mention.wording for mention in mentions), _MEMBERS),
    }
    for polarity in POLARITIES:
        own = [mention for mention in mentions if mention.polarity == polarity]
        sources = {mention.source for mention in own}
        topic[polarity] = {
            "reviews": len(sources),
            "words": _commonest(
                (m.opinion for m in own if m.opinion not in _UNTELLING), _TYPICAL_WORDS
            ),
            "periods": _by_period(sources),
        }
    topic["rise"] = _rise(topic["negative"]["periods"], periods, recent)
    return topic


def _commonest(words: Iterable[str], count: int) -> list[str]:
    return [word[:80] for word, _ in Counter(filter(None, words)).most_common(count)]


def _mean_rating(sources: Collection[ReviewFacts]) -> float | None:
    ratings = [source.rating for source in sources if source.rating is not None]
    return round(fmean(ratings), 2) if ratings else None


def _by_period(sources: Iterable[ReviewFacts]) -> dict[str, int]:
    return dict(sorted(Counter(source.period for source in sources if source.period).items()))


def _recent(periods: dict[str, int]) -> list[str]:
    """The fewest latest periods that hold a quarter of the dated reviews."""
    recent: list[str] = []
    for period in reversed(periods):
        if sum(map(periods.__getitem__, recent)) < _RECENT_SHARE * sum(periods.values()):
            recent.insert(0, period)
    return recent


def _rise(complaints: dict[str, int], periods: dict[str, int], recent: list[str]) -> Figures | None:
    """The recent share of reviews that complain, if it is clearly above the earlier one."""
    count, reviews = (sum(counts.get(p, 0) for p in recent) for counts in (complaints, periods))
    total, dated = sum(complaints.values()), sum(periods.values())
    if count < _RISE_COUNT or reviews == dated:
        return None
    now, before, pooled = count / reviews, (total - count) / (dated - reviews), total / dated
    error = sqrt(pooled * (1 - pooled) * (1 / reviews + 1 / (dated - reviews)))
    if now < _RISE_RATIO * before or now - before < _RISE_Z * error:
        return None
    return {"reviews": count, "share": round(now, 4), "earlier_share": round(before, 4)}
