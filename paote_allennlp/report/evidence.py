"""Chooses the sentences that stand behind the figures, and quotes them."""

import random
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise

from more_itertools import interleave_longest, unique_everseen

from paote_allennlp.records import Pair, Review
from paote_allennlp.report.mentions import Mention, ReviewFacts
from paote_allennlp.text.cleaning import clean
from paote_allennlp.text.segmenter import Segmenter

MAX_SENTENCES = 30_000

_SENTENCES_PER_FIGURE = 200
_CHARACTERS_AROUND_A_TERM = 100
_CHARACTERS_TO_SPLIT = _CHARACTERS_AROUND_A_TERM + 20


def sample(mentions: Sequence[Mention], shown: Collection[tuple[str | None, str]]) -> list[Mention]:
    """Takes turns among the figures of the (product, topic) pairs that the page shows.

    A figure's surest mention comes first, so that it has one at every confidence. The rest are
    drawn at random.
    """
    by_figure: dict[tuple[str | None, ...], list[Mention]] = defaultdict(list)
    for mention in mentions:
        review, topic = mention.review, mention.topic
        for kind in (mention.polarity, "request") if mention.pair.request else (mention.polarity,):
            if (None, topic) in shown:
                by_figure[None, topic, kind, review.period].append(mention)
            if review.product and (review.product, topic) in shown:
                by_figure[review.product, topic, kind, None].append(mention)
    draw = random.Random(0).sample
    queues = [
        [max(own, key=lambda m: m.score), *draw(own, min(len(own), _SENTENCES_PER_FIGURE))]
        for own in by_figure.values()
    ]
    return list(islice(unique_everseen(interleave_longest(*queues), key=id), MAX_SENTENCES))


class Quoter:
    """Quotes the sentences of the given mentions.

    Splitting is slow, so a review is split only when it is first quoted, and only near its pairs.
    """

    def __init__(self, mentions: Iterable[Mention]) -> None:
        self._edges: dict[ReviewFacts, list[int]] = defaultdict(list)
        for mention in mentions:
            self._edges[mention.review] += _edges_of(mention.pair)
        self._bounds: dict[ReviewFacts, tuple[list[int], list[int]]] = {}

    def highlighted(self, mention: Mention) -> Iterator[tuple[str, str]]:
        """Yields a sentence as runs of text, each with the role "aspect", "opinion" or ""."""
        text, pair, limit = mention.review.text, mention.pair, _CHARACTERS_AROUND_A_TERM
        terms = {role: s for role, s in (("opinion", pair.opinion), ("aspect", pair.aspect)) if s}
        edges = _edges_of(pair)
        first, last = self._sentences_around(mention.review, edges[0], edges[-1])

        before, after = text[first : edges[0]], text[edges[-1] : last]
        if len(before) > limit:
            before = "..." + before[-limit:].partition(" ")[2]
        if len(after) > limit:
            after = after[:limit].rpartition(" ")[0] + "..."
        yield clean(before).text, ""
        for start, end in pairwise(edges):
            run = text[start:end]
            if len(run) > 2 * limit:
                run = f"{run[:limit]} ... {run[-limit:]}"
            roles = (role for role, span in terms.items() if span.start <= start < span.end)
            yield clean(run).text, next(roles, "")
        yield clean(after).text, ""

    def sentences(self, mentions: Iterable[Mention], count: int) -> list[str]:
        """Gives the different sentences of the surest mentions as plain text, `count` at most."""
        surest = sorted(mentions, key=lambda mention: -mention.score)
        quotes = ("".join(run for run, _ in self.highlighted(mention)) for mention in surest)
        return [*islice(unique_everseen(" ".join(quote.split()) for quote in quotes), count)]

    @cached_property
    def _segmenter(self) -> Segmenter:
        return Segmenter()

    def _sentences_around(self, review: ReviewFacts, start: int, end: int) -> tuple[int, int]:
        """Widens a part of a review to whole sentences."""
        if review not in self._bounds:
            offset = max(0, min(self._edges[review]) - _CHARACTERS_TO_SPLIT)
            part = review.text[offset : max(self._edges[review]) + _CHARACTERS_TO_SPLIT]
            sentences = self._segmenter.sentences(Review(part))
            self._bounds[review] = (
                [0, *(offset + words[0].start for words in sentences)],
                [*(offset + words[-1].end for words in sentences), len(review.text)],
            )
        starts, ends = self._bounds[review]
        return starts[bisect_right(starts, start) - 1], ends[bisect_left(ends, end)]


def _edges_of(pair: Pair) -> list[int]:
    """Gives the places at which a pair's terms start and end, in order."""
    return sorted({edge for span in pair.stated for edge in (span.start, span.end)} or {0})
