import json
import shutil
from dataclasses import replace

import pytest

from paote_allennlp import Extractor
from paote_allennlp.extraction.manifest import Manifest
from tests import stored_models
from tests.helpers import REVIEWS, ROOT, allennlp_here, labelled, paote, write_rows

pytestmark = pytest.mark.slow


def quad(text, aspect, opinion, polarity, category):
    review = labelled(text, (aspect, opinion))
    return replace(review, pairs=(replace(review.pairs[0], polarity=polarity, category=category),))


def labels(model, text):
    (review,) = Extractor.load(model).extract(text)
    return [(p.opinion.text, p.polarity, p.category) for p in review.pairs]


@pytest.mark.parametrize("name", ["spanmlt", "mt_tsmsa"])
def test_old_labels_stay_new_ones_join_and_each_archive_stands_alone(
    archives, tmp_path, monkeypatch, capsys, name
):
    model = shutil.copy(archives(name), tmp_path / "model.tar.gz")

    def fine_tune(reviews, epochs, lr):
        for split in ("train", "dev"):
            write_rows(tmp_path / f"{split}.jsonl", [review.to_json() for review in reviews])
        (config := tmp_path / "config.jsonnet").write_text(
            f"(import '{ROOT}/training_config/fine_tune.jsonnet') {{epochs: {epochs}, lr: {lr}, "
            "encoder_lr: self.lr, trainer+: {patience: null, validation_metric: '-loss'}}"
        )
        monkeypatch.setenv("PAOTE_DATASET", str(tmp_path))
        monkeypatch.setenv("PAOTE_MODEL", str(model))
        allennlp_here("train", config, "-s", tmp_path / "run")
        shutil.move(tmp_path / "run/model.tar.gz", model)
        shutil.rmtree(tmp_path / "run")

    grip = quad("Good grip.", "grip", "Good", "positive", "HOLD")
    motor = quad("Weak motor.", "motor", "Weak", "positive", "POWER")
    fine_tune([grip, motor], 30, 3e-3)
    assert "dev pair_f1: 100.0 before, 100.0 after" in capsys.readouterr().out
    learnt = [("Good", "positive", "HOLD"), ("Weak", "positive", "POWER")]
    assert labels(model, "Good grip. Weak motor.") == learnt

    # With no learning at all, only the rows of the new labels differ.
    zipper = quad("The zipper is flimsy.", "zipper", "flimsy", "negative", "BUILD")
    fine_tune([zipper], 1, 0)
    assert [found[2] for found in labels(model, "Good grip. Weak motor.")] == ["HOLD", "POWER"]

    fine_tune([zipper], 30, 3e-3)
    reviews = write_rows(tmp_path / "sample.jsonl", [zipper.to_json()])
    paote("export", model, "-o", tmp_path / "fast", "--reviews", reviews)
    assert labels(tmp_path / "fast", zipper.text) == [("flimsy", "negative", "BUILD")]


def test_an_export_holds_its_threshold_once_and_fine_tuning_inherits_it(
    exports, tmp_path, monkeypatch
):
    folder = shutil.copytree(exports("spanmlt"), tmp_path / "fast")
    assert "threshold" not in (folder / "training/config.json").read_text()
    Manifest.read(folder).model_copy(update={"threshold": 0.37}).write(folder)
    monkeypatch.setenv("PAOTE_MODEL", str(folder))
    monkeypatch.setenv("PAOTE_DATASET", str(REVIEWS))
    config, run = ROOT / "training_config/fine_tune.jsonnet", tmp_path / "run"
    allennlp_here("train", config, "-s", run, "-o", '{"trainer.num_epochs": 1}')
    paote("export", run / "model.tar.gz", "-o", tmp_path / "again", "--reviews", REVIEWS)
    assert Manifest.read(tmp_path / "again").threshold == 0.37


def test_a_model_that_is_not_there_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PAOTE_MODEL", "gone.tar.gz")
    with pytest.raises(SystemExit, match=r"PAOTE_MODEL is gone\.tar\.gz, which is not there"):
        allennlp_here("train", ROOT / "training_config/fine_tune.jsonnet", "-s", tmp_path / "run")


def test_the_ready_model_is_the_default_start_and_learns_new_terms(tmp_path, monkeypatch):
    new = quad("It arrived on Tuesday.", "Tuesday", "arrived", "neutral", "DELIVERY")
    for split in ("train", "dev"):
        write_rows(tmp_path / f"{split}.jsonl", [new.to_json()])
    monkeypatch.setenv("PAOTE_DATASET", str(tmp_path))
    changes = {"trainer.num_epochs": 40, "trainer.checkpointer.save_completed_epochs": False}
    changes["trainer.validation_metric"] = "+quad_f1"  # The pair is right before its category is.
    config = ROOT / "training_config/fine_tune.jsonnet"
    allennlp_here("train", config, "-s", tmp_path / "run", "-o", json.dumps(changes))
    model = tmp_path / "run/model.tar.gz"
    assert labels(model, new.text) == [("arrived", "neutral", "DELIVERY")]
    kept = [found[:2] for found in labels(model, "Crisp screen, flimsy stand.")]
    assert kept == [("Crisp", "positive"), ("flimsy", "negative")]


def test_a_model_reads_the_language_that_it_was_fine_tuned_on(tmp_path, monkeypatch):
    start = stored_models.copied_export(tmp_path)
    stored_models.edit(
        start / "training/config.json", {"dataset_reader.skips_other_languages": True}
    )
    texts = [f"{stored_models.SPANISH} Mesa {number}." for number in range(3)]
    rows = [labelled(text, ("comida", "muy buena")).to_json() for text in texts]
    spanish = write_rows(tmp_path / "spanish.jsonl", rows)
    with pytest.raises(SystemExit, match=r"Spanish, which the model skips; set PAOTE_LANGUAGE=es"):
        stored_models.fine_tune(start, tmp_path / "refused", monkeypatch, spanish)

    monkeypatch.setenv("PAOTE_LANGUAGE", "es")
    first = stored_models.fine_tune(start, tmp_path / "first", monkeypatch, spanish)
    monkeypatch.delenv("PAOTE_LANGUAGE")
    second = stored_models.fine_tune(first, tmp_path / "second", monkeypatch, spanish)
    for model in (first, second):
        extractor = Extractor.load(model)
        assert extractor.backend.splitter.segmenter.language == "es"
        both = [texts[0], "The waiter was very slow with the bill, and the soup was cold."]
        assert [review.fields for review in extractor.extract(both)] == [{}, {}]
