import pytest
from transformers import AutoModel

from paote_allennlp.errors import DataError
from paote_allennlp.recipes.post_training import post_train
from tests.helpers import FIXTURES, REVIEWS, paote, train, write_rows

pytestmark = pytest.mark.slow

ENCODER = str(FIXTURES / "encoder")


def test_a_post_trained_encoder_serves_a_config(tmp_path, monkeypatch, capsys):
    encoder = tmp_path / "adapted"
    paote("post-train", REVIEWS, "--encoder", ENCODER, "-o", encoder)
    count, losses, _ = capsys.readouterr().out.splitlines()
    assert "13 distinct sentences" in count
    assert len(losses.removeprefix("Loss by epoch:").split()) == 5
    before, after = (AutoModel.from_pretrained(path).encoder for path in (ENCODER, encoder))
    change = (before.layer[0].output.dense.weight - after.layer[0].output.dense.weight).abs().max()
    assert 0 < change < 0.01
    monkeypatch.setenv("PAOTE_ENCODER", str(encoder))
    assert train(tmp_path, "spanmlt")["best_validation_pair_f1"] == 1
    with pytest.raises(SystemExit, match="already exists"):
        paote("post-train", REVIEWS, "-o", encoder)


def test_one_seed_gives_the_same_losses_twice(tmp_path):
    a, b, c = (
        post_train([REVIEWS], tmp_path / name, ENCODER, epochs=2, seed=seed)
        for name, seed in {"a": 1, "b": 1, "c": 2}.items()
    )
    assert a == b != c


def test_a_batch_in_which_nothing_is_masked_spoils_no_weight(tmp_path):
    raw = write_rows(tmp_path / "raw.jsonl", [{"text": "good"}])
    assert 0 in post_train([raw], tmp_path / "adapted", ENCODER, epochs=4)
    adapted = AutoModel.from_pretrained(tmp_path / "adapted")
    assert all(weight.isfinite().all() for weight in adapted.parameters())


def test_no_epochs_are_refused(tmp_path):
    with pytest.raises(DataError, match="--epochs must be at least 1"):
        post_train([REVIEWS], tmp_path / "adapted", ENCODER, epochs=0)
