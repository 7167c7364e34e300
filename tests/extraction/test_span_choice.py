import numpy as np
import pytest

from paote_allennlp.extraction.findings import IMPLICIT
from paote_allennlp.extraction.labels import LabelClasses, pair_fields
from paote_allennlp.extraction.span_choice import SpanChooser, SpanScores

CLASSES = LabelClasses({"request": ["no", "yes"], "polarity": ["positive", "negative"]})
ASPECTS = [(0, 1), (2, 3), IMPLICIT]
OPINIONS = [(4, 6), (4, 7), (5, 6), (8, 9)]


def chosen(grid, sums_overlaps=True, aspects_given=False, logits=None):
    logits = np.zeros((3, 4, 4)) if logits is None else logits
    parts = np.zeros((0, 2), int), np.zeros((0, 2)), ASPECTS, OPINIONS, grid, logits
    scores = SpanScores(*(np.array(part)[None] for part in parts))
    (findings,) = SpanChooser(CLASSES, 0.4, sums_overlaps)(scores, aspects_given)
    return findings.links


def sides(links):
    return [(link.aspect, link.opinion, link.score) for link in links]


def test_a_clear_opinion_with_an_unsure_boundary_is_kept_once():
    grid = [[0.2, 0.3, 0.25, 0.3], [0] * 4, [0] * 4]
    assert sides(chosen(grid)) == [((0, 1), (4, 7), 0.3)]
    assert chosen(grid, sums_overlaps=False) == []


def test_an_opinion_with_an_unsure_aspect_goes_to_the_likeliest():
    grid = [[0.1, 0, 0, 0], [0.15, 0.12, 0, 0], [0.2, 0, 0, 0]]
    assert sides(chosen(grid)) == [((2, 3), (4, 6), 0.15)]


def test_an_opinion_keeps_each_aspect_that_is_likely_alone():
    grid = [[0, 0, 0, 0.9], [0, 0, 0, 0.8], [0, 0, 0, 0.1]]
    assert sides(chosen(grid)) == [((0, 1), (8, 9), 0.9), ((2, 3), (8, 9), 0.8)]


@pytest.mark.parametrize("score, count", [(0.3, 0), (0.45, 2)])
def test_given_aspects_are_answered_each_by_itself(score, count):
    grid = [[0, 0, 0, score], [0, 0, 0, score], [0] * 4]
    assert len(chosen(grid, aspects_given=True)) == count


def test_the_variants_vote_on_each_named_label():
    logits = np.zeros((3, 4, 4))
    logits[0, 0], logits[0, 1:3] = [1, 0, 1, 0], [0, 1, 0, 1]
    (link,) = chosen([[0.3, 0.2, 0.2, 0], [0] * 4, [0] * 4], logits=logits)
    assert pair_fields(link.labels) == {"polarity": "negative", "request": True}
