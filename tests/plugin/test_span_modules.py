import pytest
import torch
from allennlp.common import Lazy
from allennlp.modules import FeedForward

from paote_allennlp.plugin.modules.pair_scorers import range_max
from paote_allennlp.plugin.modules.pruners import LikelyTermPruner, TermPruner
from paote_allennlp.plugin.modules.spans import all_ranges
from paote_allennlp.plugin.modules.term_scorers import SoftmaxTermScorer


@pytest.mark.parametrize("length", [1, 2, 7, 8, 9])
def test_range_max_equals_a_plain_max(length):
    torch.manual_seed(length)
    words = torch.randn(1, length, 3)
    ranges = [(start, end) for start in range(length + 1) for end in range(length + 1)]
    expected = [words[0, a:b].amax(0) if a < b else torch.zeros(3) for a, b in ranges]
    starts, ends = torch.tensor([ranges]).unbind(-1)
    assert torch.equal(range_max(words, starts, ends)[0], torch.stack(expected))


def test_all_ranges():
    ranges = all_ranges(torch.ones(1, 3, dtype=torch.bool), max_width=2)
    assert ranges.tolist() == [[[0, 1], [0, 2], [1, 2], [1, 3], [2, 3]]]


def test_each_sentence_keeps_its_own_share():
    word_mask = torch.arange(10) < torch.tensor([[10], [3]])
    ranks = torch.arange(10.0).expand(2, -1)
    indices, mask = TermPruner(spans_per_word=0.4, min_spans=2).best(ranks, word_mask, word_mask)
    assert [row[kept].tolist() for row, kept in zip(indices, mask, strict=True)] == [
        [9, 8, 7, 6],
        [2, 1],
    ]


def test_every_likely_term_is_kept_however_many_there_are():
    mask = torch.ones(2, 10, dtype=torch.bool)
    ranks = torch.tensor([[0.9] * 8 + [0.01] * 2, [0.9] + [0.01] * 9]).log()
    _, kept = LikelyTermPruner(min_chance=0.05, min_spans=2).best(ranks, mask, mask)
    assert kept.sum(1).tolist() == [8, 2]


def test_softmax_log_odds_are_the_class_probabilities():
    feedforward = Lazy(FeedForward, num_layers=1, hidden_dims=2, activations=torch.nn.ReLU())
    outputs = torch.tensor([[[2.0, -1.0, 0.5]]])
    log_odds = SoftmaxTermScorer(2, feedforward).log_odds(outputs)
    assert torch.allclose(log_odds.sigmoid(), outputs.softmax(-1)[..., :2])
