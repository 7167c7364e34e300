"""The sentences behind the figures."""

import random
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, pairwise

from more_itertools import interleave_longest, unique_everseen

from paote_allennlp.records import Pair
from paote_allennlp.report.mentions import Mention
from paote_allennlp.text.cleaning import clean

MAX_SENTENCES = 30_000

_PER_FIGURE = 200
_REACH = 100
_STOP = re.compile(r"[.!?]+\s|\n|<br", re.IGNORECASE)


def sample(mentions: Sequence[Mention], shown: Collection[tuple[str | None, str]]) -> list[Mention]:
    """Takes turns among the figures of the (product, topic) pairs that the page shows.

    A figure's surest mention comes first, so that it has one at every confidence. The rest are
    drawn at random.
    """
    behind: dict[tuple[str | None, ...], list[Mention]] = defaultdict(list)
    for mention in mentions:
        source, subject = mention.source, (mention.topic, mention.polarity)
        if (None, mention.topic) in shown:
            behind[None, *subject, source.period].append(mention)
        if source.product and (source.product, mention.topic) in shown:
            behind[source.product, *subject, None].append(mention)
    draw = random.Random(0).sample
    queues = [
        [max(found, key=lambda mention: mention.score), *draw(found, min(len(found), _PER_FIGURE))]
        for found in behind.values()
    ]
    return list(islice(unique_everseen(interleave_longest(*queues), key=id), MAX_SENTENCES))


def highlighted(text: str, pair: Pair) -> Iterator[tuple[str, str]]:
    """The words around a pair, as runs of (text, "aspect" or "opinion" or "")."""
    roles = {role: s for role, s in (("opinion", pair.opinion), ("aspect", pair.aspect)) if s}
    edges = sorted({edge for span in roles.values() for edge in (span.start, span.end)} or {0})
    before = text[max(0, edges[0] - _REACH) : edges[0]]
    stops = [stop.start() if stop[0][0] == "<" else stop.end() for stop in _STOP.finditer(before)]
    is_cut = not stops and edges[0] > _REACH
    yield _plain("…" + before.partition(" ")[2] if is_cut else before[max(stops, default=0) :]), ""
    for start, end in pairwise(edges):
        run = text[start:end]
        if len(run) > 2 * _REACH:
            run = f"{run[:_REACH]} … {run[-_REACH:]}"
        inside = (role for role, span in roles.items() if span.start <= start < span.end)
        yield _plain(run), next(inside, "")
    after = text[edges[-1] : edges[-1] + _REACH]
    if stop := _STOP.search(after):
        after = after[: stop.start() if stop[0][0] == "<" else stop.end()]
    elif len(text) > edges[-1] + _REACH:
        after = after.rpartition(" ")[0] + "…"
    yield _plain(after), ""


def _plain(run: str) -> str:
    return clean(run).text
