import pytest

from paote_allennlp.evaluation import bootstrap
from paote_allennlp.evaluation.mistakes import mistakes
from paote_allennlp.evaluation.scoring import Counts, Scorer, count, count_overlap
from paote_allennlp.records import Pair, Review, Span
from tests.helpers import labelled, span

TEXT = "Crisp screen, very flimsy stand, loud fan. Broke."
GOLD = labelled(TEXT, ("screen", "Crisp"), ("stand", "flimsy"), ("fan", "loud"), (None, "Broke"))


def test_exact_figures():
    predicted = labelled(TEXT, ("screen", "Crisp"), ("stand", "very flimsy"))
    scorer = Scorer()
    scorer.add(GOLD, predicted)
    scorer.add(GOLD, predicted, aspects_given=True)
    assert scorer.totals == {
        "aspect": Counts(2, 2, 3),
        "opinion": Counts(1, 2, 4),
        "pair": Counts(1, 2, 4),
        "triplet": Counts(),
        "quad": Counts(),
        "towe": Counts(1, 2, 3),
    }
    figures = scorer.figures()
    assert "triplet_f1" not in figures
    assert [figures[f"pair_{name}"] for name in ("precision", "recall", "f1")] == [0.5, 0.25, 1 / 3]


def test_terms_match_by_position():
    first, second, good = Span(0, 3, "fan"), Span(4, 7, "fan"), Span(8, 12, "good")
    gold, predicted = (Review("fan fan good", pairs=(Pair(a, good),)) for a in (first, second))
    assert count(gold, predicted)["pair"] == Counts(0, 1, 1)


def test_triplets_quads_and_overlap():
    def review(*quads):
        pairs = (Pair(a and span(TEXT, a), span(TEXT, o), *labels) for a, o, *labels in quads)
        return Review(TEXT, pairs=tuple(pairs))

    gold = review(
        ("screen", "Crisp", "positive", "DISPLAY"),
        ("stand", "flimsy", "negative", "BUILD"),
        ("fan", "loud", "negative", "NOISE"),
        (None, "Broke", "negative", "BUILD"),
    )
    predicted = review(
        ("screen", "Crisp", "positive", "BUILD"),
        ("stand", "very flimsy", "negative", "BUILD"),
        ("flimsy stand", "flimsy", "negative", "BUILD"),
        ("fan", "loud", "neutral", "NOISE"),
        (None, "Broke", "negative", "BUILD"),
    )
    counts = count(gold, predicted)
    assert [counts[task].matched for task in ("pair", "triplet", "quad")] == [3, 2, 1]
    assert count_overlap(gold, predicted) == Counts(3, 5, 4)


def test_each_kind_of_mistake():
    predicted = labelled(TEXT, ("stand", "very flimsy"), ("screen", "loud"), ("fan", ","))
    assert [mistake.kind for mistake in mistakes(GOLD, predicted)] == [
        "missed term",
        "missed term",
        "boundary",
        "missed link",
        "wrong link",
        "invented term",
    ]


def test_the_interval_is_that_of_a_binomial():
    counts = [Counts(1, 1, 1), Counts(0, 1, 1)] * 200
    assert bootstrap.interval(counts) == pytest.approx((0.451, 0.549), abs=0.006)


def test_pairing_sees_a_gain_that_the_intervals_hide():
    first = [Counts(1, 1, 1)] * 200 + [Counts(0, 1, 1)] * 200
    second = [Counts(1, 1, 1)] * 210 + [Counts(0, 1, 1)] * 190
    assert bootstrap.interval(second)[0] < 0.5
    assert bootstrap.difference(first, second).p_value < 0.01
    assert bootstrap.difference(first, first) == ((0, 0), 1)
