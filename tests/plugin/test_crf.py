from itertools import product

import numpy as np
import pytest
import torch
from allennlp.modules import ConditionalRandomField

from paote_allennlp.plugin.modules.markers import marked_positions, with_markers
from paote_allennlp.plugin.modules.tagging import Tagger, bio_tags, chain_of, tagged_terms


def random_case(seed, lengths):
    torch.manual_seed(seed)
    crf = Tagger(1, kinds=2).crf
    crf.reset_parameters()
    mask = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    return crf, 2 * torch.randn(*mask.shape, 5), mask


@pytest.mark.parametrize("seed", range(10))
def test_viterbi_equals_the_stock_one(seed):
    crf, emissions, mask = random_case(seed, [9, 1, 4, 9, 2])
    paths = chain_of(crf).viterbi(emissions.double().numpy(), mask.numpy())
    stock = [tags + [0] * (9 - len(tags)) for tags, _ in crf.viterbi_tags(emissions, mask)]
    assert paths.tolist() == stock


@pytest.mark.parametrize("lengths", [[1], [2, 1], [9, 1, 4, 9, 2], [16, 7], [3, 70]])
def test_the_likelihood_and_its_gradients_equal_the_stock_ones(lengths):
    crf, emissions, mask = random_case(0, lengths)
    stock = ConditionalRandomField(5)
    stock.load_state_dict(crf.state_dict())
    tags = torch.randint(5, mask.shape)

    def outcome(model):
        likelihood = model(emissions.requires_grad_(), tags, mask)
        weights = [emissions, model.start_transitions, model.transitions, model.end_transitions]
        return likelihood, torch.autograd.grad(likelihood, weights, materialize_grads=True)

    torch.testing.assert_close(outcome(crf), outcome(stock), atol=1e-3, rtol=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_a_terms_score_is_the_mass_of_the_paths_that_hold_it(seed):
    lengths = [5, 3]
    crf, emissions, mask = random_case(seed, lengths)
    start, transitions, end = chain_of(crf)
    found, expected = [], []
    for row, kinds in enumerate(tagged_terms(crf, emissions, mask)):
        paths = np.array(list(product(range(5), repeat=lengths[row])))
        scores = start[paths[:, 0]] + end[paths[:, -1]]
        scores += transitions[paths[:, :-1], paths[:, 1:]].sum(1)
        scores += emissions[row].numpy()[np.arange(lengths[row]), paths].sum(1)
        padded = np.pad(paths, [(0, 0), (0, 1)])
        for kind, terms in enumerate(kinds):
            for (first, last), score in terms:
                inside = 2 * kind + 2
                holds = (padded[:, first] == inside - 1) & (padded[:, last] != inside)
                holds &= (padded[:, first + 1 : last] == inside).all(1)
                found.append(score)
                expected.append(np.exp(scores[holds]).sum() / np.exp(scores).sum())
    assert found and found == pytest.approx(expected)


def test_an_opinion_that_overlaps_an_aspect_gets_no_tags():
    aspects = torch.tensor([[[1, 3], [3, 4]], [[-1, -1], [-1, -1]]])
    opinions = torch.tensor([[[0, 2], [4, 6]], [[0, 1], [-1, -1]]])
    assert bio_tags(6, aspects, opinions).tolist() == [[0, 1, 2, 1, 3, 4], [3, 0, 0, 0, 0, 0]]


def test_markers_go_in_by_position():
    ids, marked = torch.tensor([[5, 5, 5], [6, 7, 8]]), torch.tensor([[1, 2], [0, 3]])
    assert with_markers(ids, marked, 0).tolist() == [[5, 0, 5, 0, 5], [0, 6, 7, 8, 0]]
    assert marked_positions(torch.tensor([[0, 1, 2]] * 2), marked).tolist() == [
        [0, 2, 4],
        [1, 2, 3],
    ]
