"""Every config, and every kind of encoder, can learn the fixture and be reloaded."""

import json
import re
import shutil

import h5py
import numpy as np
import pytest
from allennlp.modules import Seq2SeqEncoder
from allennlp.modules.seq2seq_encoders import PassThroughEncoder
from torch import nn
from transformers import AutoModel, PreTrainedTokenizerFast, RobertaConfig, set_seed

from paote_allennlp import Extractor
from paote_allennlp.plugin.attention_maps import attention_from
from tests.helpers import (
    FIXTURES,
    REVIEWS,
    ROOT,
    allennlp_here,
    labelled,
    paote,
    tiny_config,
    train,
    words_of,
)
from tests.tiny_tokenizers import trained_tokenizer

pytestmark = pytest.mark.slow

SMALL_LSTM = "{model+: {encoder+: {num_layers: 1, hidden_size: 32, dropout: 0}}, lr: 2e-2}"
SMALL_ATTENTION = "{model+: {encoder+: {num_layers: 2, dropout: 0}}, lr: 2e-3}"


@pytest.fixture(autouse=True)
def glove(tmp_path, monkeypatch):
    words = sorted({*re.findall(r"\w+", REVIEWS.read_text().lower()), "unseen"})
    vectors = np.random.default_rng(0).normal(size=(len(words), 300)).round(2)
    path = tmp_path / "glove.txt"
    path.write_text(
        "".join(f"{w} {' '.join(map(str, v))}\n" for w, v in zip(words, vectors, strict=True))
    )
    monkeypatch.setenv("PAOTE_GLOVE", str(path))


def reloaded_answer(folder):
    (folder / "glove.txt").unlink()
    extractor = Extractor.load(folder / "run/model.tar.gz")
    return words_of(extractor.extract({"text": "The zipper is flimsy.", "aspects": ["zipper"]})[0])


@pytest.mark.parametrize(
    "config, changes, figure",
    [
        ("spanmlt_bert", "{}", "pair"),
        ("spanmlt_bilstm", SMALL_LSTM, "pair"),
        ("ablations/pairs_only", SMALL_LSTM, "pair"),
        ("tsmsa_base", SMALL_ATTENTION, "towe"),
        ("baselines/bilstm_crf", "{}", "aspect"),
        ("baselines/bert_crf", "{}", "opinion"),
        ("baselines/target_fused_bert", "{}", "towe"),
        ("baselines/pipeline", "{model+: {dropout:: null}}", "pair"),
    ],
)
def test_the_papers_models(tmp_path, config, changes, figure):
    assert train(tmp_path, f"paper/{config}", changes)[f"best_validation_{figure}_f1"] == 1
    assert reloaded_answer(tmp_path) == [("zipper", "flimsy")]


@pytest.mark.parametrize(
    "config",
    [
        str(path.relative_to(ROOT / "training_config").with_suffix(""))
        for path in sorted(ROOT.glob("training_config/**/*.jsonnet"))
        if path.stem not in ("spanmlt_elmo", "fine_tune")
    ],
)
def test_each_config_lowers_its_loss_as_it_is(tmp_path, monkeypatch, config):
    monkeypatch.setenv("PAOTE_ENCODER", str(FIXTURES / "encoder"))
    monkeypatch.setenv("PAOTE_DATASET", str(FIXTURES / "reviews"))
    path = ROOT / f"training_config/{config}.jsonnet"
    allennlp_here("train", path, "-s", tmp_path / "run", "-o", '{"trainer.num_epochs": 2}')
    epochs = sorted(tmp_path.glob("run/metrics_epoch_*.json"))
    first, second = (json.loads(path.read_text())["validation_loss"] for path in epochs)
    assert second < first


def test_glove_words_join_the_vocabulary_but_dev_words_do_not(tmp_path, monkeypatch):
    shutil.copy(REVIEWS, tmp_path / "train.jsonl")
    (tmp_path / "dev.jsonl").write_text('{"text": "devword", "pairs": []}')
    monkeypatch.setenv("PAOTE_DATASET", str(tmp_path))
    allennlp_here(
        "train", tiny_config(tmp_path, "paper/tsmsa_base"), "-s", tmp_path / "run", "--dry-run"
    )
    words = (tmp_path / "run/vocabulary/tokens.txt").read_text().split()
    assert "unseen" in words and "devword" not in words


@pytest.mark.parametrize("family", ["BPE", "SentencePiece"])
def test_another_family_of_transformer(tmp_path, monkeypatch, family):
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=trained_tokenizer(family), unk_token="<unk>", sep_token="</s>"
    )
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = RobertaConfig(
        vocab_size=len(tokenizer), num_hidden_layers=1, initializer_range=0.1, **sizes
    )
    set_seed(1)
    for part in (tokenizer, AutoModel.from_config(config)):
        part.save_pretrained(tmp_path / "encoder")
    monkeypatch.setenv("PAOTE_ENCODER", str(tmp_path / "encoder"))
    assert train(tmp_path, "spanmlt", "{epochs: 80}")["best_validation_pair_f1"] == 1
    shutil.rmtree(tmp_path / "encoder")
    assert reloaded_answer(tmp_path) == [("zipper", "flimsy")]


@pytest.mark.parametrize("config", ["spanmlt", "mt_tsmsa"])
def test_an_encoder_of_ones_own(tmp_path, config):
    @Seq2SeqEncoder.register("gated", exist_ok=True)
    class Gated(PassThroughEncoder):
        def __init__(self, input_dim: int):
            super().__init__(input_dim)
            self.gate = nn.Linear(input_dim, input_dim)

        def forward(self, inputs, mask):
            return inputs * self.gate(inputs).sigmoid()

    metrics = train(tmp_path, config, "{model+: {encoder: {type: 'gated'}}}")
    assert metrics["best_validation_pair_f1"] == 1
    model = Extractor.load(tmp_path / "run/model.tar.gz").backend.model
    assert isinstance(model.word_encoder.encoder, Gated)


@pytest.mark.parametrize(
    "config, changes",
    [
        ("spanmlt", "{model+: {pair_scorer+: {type: 'markers', layers: 1}}, lr: 5e-3}"),
        (
            "mt_tsmsa",
            "{transformer+: {marked_layers: 1}, lr: 5e-3, epochs: 100, batch_size: 4}",
        ),
    ],
)
def test_a_second_reading_learns_exports_and_explains(tmp_path, config, changes):
    assert train(tmp_path, config, changes)["best_validation_pair_f1"] == 1
    assert reloaded_answer(tmp_path) == [("zipper", "flimsy")]
    archive, text = tmp_path / "run/model.tar.gz", "The zipper is flimsy."
    paote("export", archive, "-o", tmp_path / "export", "--reviews", REVIEWS)
    assert words_of(Extractor.load(tmp_path / "export").extract(text)[0]) == [("zipper", "flimsy")]
    backend = Extractor.load(archive).backend
    maps = attention_from(backend, backend.splitter(labelled(text))[0], (1, 2))
    assert [weights.shape[1] for weights in maps] == [5, 5]


def test_the_stock_transformer_embedder(tmp_path):
    changes = """{
        indexers: {words: {type: 'pretrained_transformer_mismatched', model_name: $.encoder_name}},
        transformer: {},
    }"""
    assert train(tmp_path, "spanmlt", changes)["best_validation_pair_f1"] == 1


def write_elmo(folder):
    """Random weights in the layout of the real files."""
    characters = {"activation": "relu", "filters": [[2, 16]], "n_highway": 1, "n_characters": 262}
    characters |= {"embedding": {"dim": 4}, "max_characters_per_token": 50}
    lstm = {"dim": 8, "projection_dim": 4, "n_layers": 2, "cell_clip": 3, "proj_clip": 3}
    options = {"char_cnn": characters, "lstm": lstm | {"use_skip_connections": True}}
    (folder / "options.json").write_text(json.dumps(options))
    shapes = {"char_embed": (261, 4), "CNN/W_cnn_0": (1, 2, 4, 16), "CNN/b_cnn_0": (16,)}
    shapes |= {"CNN_proj/W_proj": (16, 4), "CNN_proj/b_proj": (4,)}
    for part in ("transform", "carry"):
        shapes |= {f"CNN_high_0/W_{part}": (16, 16), f"CNN_high_0/b_{part}": (16,)}
    for direction, layer in np.ndindex(2, 2):
        cell = f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
        shapes |= {f"{cell}/W_0": (8, 32), f"{cell}/B": (32,), f"{cell}/W_P_0": (8, 4)}
    random = np.random.default_rng(0)
    with h5py.File(folder / "weights.hdf5", "w") as file:
        for name, shape in shapes.items():
            file[name] = random.normal(scale=0.5, size=shape).astype("float32")


def test_elmo_learns_forgets_earlier_batches_and_travels_in_the_archive(tmp_path):
    (files := tmp_path / "elmo").mkdir()
    write_elmo(files)
    elmo = f"{{options_file: '{files}/options.json', weight_file: '{files}/weights.hdf5'}}"
    changes = f"{SMALL_LSTM} + {{embedder+: {{token_embedders+: {{elmo+: {elmo}}}}}}}"
    assert train(tmp_path, "paper/spanmlt_elmo", changes)["best_validation_pair_f1"] == 1
    shutil.rmtree(files)
    backend = Extractor.load(tmp_path / "run/model.tar.gz").backend
    windows = backend.splitter(labelled("The zipper is flimsy."))
    assert backend._encode(windows).words.equal(backend._encode(windows).words)
