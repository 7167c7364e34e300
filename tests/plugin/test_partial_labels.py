"""A kind of term that a row does not label is neither taught nor scored."""

import itertools

import pytest
import torch
from allennlp.common import Params
from allennlp.data import Batch, DatasetReader, Vocabulary
from allennlp.models import Model

import paote_allennlp.plugin  # noqa: F401
from paote_allennlp.corpora import datasets
from paote_allennlp.evaluation.scoring import count
from paote_allennlp.plugin.models.base import Gold
from paote_allennlp.plugin.models.term_loss import tag_loss
from paote_allennlp.plugin.modules.tagging import Tagger
from tests.helpers import tiny_config, write_rows

ASPECTS_ONLY = {"text": "Tight lid", "aspects": [{"start": 6, "end": 9}]}
OPINIONS_ONLY = {"text": "Tight lid", "opinions": [{"start": 0, "end": 5}]}


def gradients(folder, config, row, layer):
    """Returns the gradient on each output of a new model's term layer."""
    params = Params.from_file(str(tiny_config(folder, config)))
    reader = DatasetReader.from_params(params["dataset_reader"], serialization_dir=str(folder))
    batch = Batch(list(reader.read(str(write_rows(folder / "row.jsonl", [row])))))
    batch.index_instances(vocab := Vocabulary.from_instances(batch))
    model = Model.from_params(params["model"], vocab=vocab, serialization_dir=str(folder))
    model(**batch.as_tensor_dict())["loss"].backward()
    return model.get_parameter(f"{layer}.bias").grad


@pytest.mark.parametrize(
    "row, taught",
    [
        (ASPECTS_ONLY, [True, False]),
        (OPINIONS_ONLY, [False, True]),
        (ASPECTS_ONLY | {"opinions": []}, [True, True]),
    ],
)
def test_spanmlt_learns_only_the_labelled_kind(tmp_path, row, taught):
    assert (gradients(tmp_path, "spanmlt", row, "term_scorer.head.1") != 0).tolist() == taught


@pytest.mark.parametrize(
    "config, layer",
    [
        ("mt_tsmsa", "term_tagger.projection"),
        ("paper/baselines/bert_crf", "tagger.tag_projection_layer._module"),
    ],
)
def test_a_tagger_is_not_pushed_away_from_unlabelled_opinions(tmp_path, config, layer):
    def push(row):
        torch.manual_seed(0)
        row = row | {"text": "Tight lid on a rather small pot"}
        return gradients(tmp_path, config, row, layer)[3:].sum()

    # Only the one word that is an aspect speaks against the opinion's tags.
    assert push(ASPECTS_ONLY) < 1 < push(ASPECTS_ONLY | {"opinions": []})


def test_a_taggers_loss_sums_over_every_sequence_that_agrees():
    torch.manual_seed(0)
    crf, emissions, mask = Tagger(1, kinds=2).crf, torch.randn(1, 3, 5), torch.ones(1, 3).bool()
    terms = torch.tensor([[[1, 2]]]), torch.tensor([[[-1, -1]]])
    gold = Gold(*terms, None, None, torch.tensor([[True, False]]), None, None)
    agreeing = [
        crf(emissions, torch.tensor([[first, 1, last]]), mask)
        for first, last in itertools.product([0, 3, 4], repeat=2)
    ]
    wanted = -torch.stack(agreeing).logsumexp(0).item()
    assert tag_loss(crf, emissions, mask, gold).item() == pytest.approx(wanted, abs=1e-4)


@pytest.mark.parametrize("more", [{}, {"pairs": []}])
def test_an_unlabelled_kind_is_not_scored(tmp_path, more):
    (gold,) = datasets.load(str(write_rows(tmp_path / "gold.jsonl", [ASPECTS_ONLY | more])))
    (found,) = datasets.load(str(write_rows(tmp_path / "a.jsonl", [ASPECTS_ONLY | OPINIONS_ONLY])))
    assert (gold.opinions, gold.pairs) == (None, None)
    assert {task: counts.f1 for task, counts in count(gold, found).items()} == {"aspect": 1}
