from dataclasses import replace

from benchmarks.protocols import KEYS, f1
from paote_allennlp.records import Pair, Span
from tests.helpers import labelled, span


def test_each_protocol_forgives_one_more_difference():
    text = "Good keys , good fan , and the lid does n't shut well"
    gold = labelled(text, ("keys", "Good"), ("fan", "good"), ("lid", "n't shut well"))
    pairs = (
        gold.pairs[0],
        Pair(span(text, "fan"), Span.of(text, 0, 4)),
        Pair(span(text, "lid"), span(text, "shut")),
    )
    scores = [f1([gold], [replace(gold, pairs=pairs)], key) for key in KEYS.values()]
    assert [*map(round, scores)] == [33, 67, 100]
