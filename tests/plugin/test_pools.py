"""Training on several datasets at once, and on a teacher's labels."""

import json
import os

import pytest
import torch
from allennlp.data import Batch
from allennlp.models import load_archive

from paote_allennlp import Extractor
from paote_allennlp.cli.main import main as paote
from paote_allennlp.errors import DataError
from paote_allennlp.plugin.backend import TorchBackend
from paote_allennlp.plugin.data.reader import ReviewReader
from paote_allennlp.recipes import training
from paote_allennlp.recipes.teaching import agreed
from paote_allennlp.records import Pair, Span
from tests.helpers import (
    FIXTURES,
    labelled,
    read_rows,
    tiny_config,
    train,
    words_of,
    write_rows,
)

SEAMS = "The seams are not strong."


def dataset(folder, train_reviews, dev_reviews):
    folder.mkdir()
    write_rows(folder / "train.jsonl", [review.to_json() for review in train_reviews])
    write_rows(folder / "dev.jsonl", [review.to_json() for review in dev_reviews])
    return folder


@pytest.mark.parametrize("config", ["spanmlt", "mt_tsmsa"])
def test_each_convention_keeps_its_own_answer(tmp_path, monkeypatch, config):
    dev = [labelled("Good grip.", ("grip", "Good"))]
    long = dataset(tmp_path / "long", [labelled(SEAMS, ("seams", "not strong")), *dev], dev)
    short = dataset(tmp_path / "short", [labelled(SEAMS, ("seams", "strong"))], dev)
    monkeypatch.setenv("PAOTE_DATASET", f"{long}+{short}")
    train(tmp_path, config, "{trainer+: {validation_metric: '-loss'}}")

    def pairs(**overrides):
        archive = load_archive(str(tmp_path / "run/model.tar.gz"), overrides=overrides)
        backend = TorchBackend(archive.model.eval(), archive.dataset_reader)
        return words_of(Extractor(backend).extract(SEAMS)[0])

    assert pairs() == [("seams", "not strong")]
    assert pairs(**{"dataset_reader.convention": str(short)}) == [("seams", "strong")]
    with pytest.raises(DataError, match=r"knows the conventions .*short.*, but not other"):
        pairs(**{"dataset_reader.convention": "other"})


def test_a_source_without_implicit_labels_says_nothing_against_them(tmp_path, monkeypatch):
    stated, unsaid = labelled("Good grip.", ("grip", "Good")), labelled("Weak.", (None, "Weak"))
    folder = dataset(tmp_path / "data", [stated, unsaid], [stated])
    monkeypatch.setenv("PAOTE_DATASET", str(folder))
    train(tmp_path, "spanmlt", "{epochs: 1}")
    archive = load_archive(str(tmp_path / "run/model.tar.gz"))

    def gradient(source):
        batch = Batch(list(archive.dataset_reader.read(source))[:1])
        batch.index_instances(archive.model.vocab)
        loss = archive.model(**batch.as_tensor_dict())["loss"]
        return (
            torch.autograd.grad(loss, archive.model.implicit["aspect"].project.bias)[0].abs().sum()
        )

    assert gradient(f"{folder}:train") > 0
    assert gradient(f"{folder}:dev") == 0


def test_only_what_teachers_are_sure_of_and_agree_on_is_a_label():
    def pair(score, polarity="positive"):
        return Pair(None, Span(0, 4, "Good"), polarity, score=score)

    assert agreed([[pair(0.95)], [pair(0.75)]], 0.8) == (pair(None),)
    assert agreed([[pair(0.3)], []], 0.8) == ()
    assert agreed([[pair(0.99)], []], 0.8) is None
    assert agreed([[pair(0.99)], [pair(0.99, "negative")]], 0.8) is None


def test_a_student_learns_what_only_its_teacher_knew(tmp_path, archives, capsys):
    known = [labelled("Good grip.", ("grip", "Good"))]
    folder = dataset(tmp_path / "data", known, known)
    write_rows(folder / "test.jsonl", [labelled("Weak motor.", ("motor", "Weak")).to_json()])
    texts = ["The zipper is flimsy. It came in a box.", "WEAK MOTOR", "Good grip!"]
    raw = write_rows(tmp_path / "raw.jsonl", [{"text": text} for text in texts])
    config = tiny_config(tmp_path, "spanmlt_self_trained")
    teacher, out = archives("spanmlt"), tmp_path / "out"
    command = ["self-train", config, folder, raw, "--teacher", teacher, "-o", out]
    paote([*map(str, command)])

    assert "3 distinct sentences; 1 more are in a test split." in capsys.readouterr().out
    labels = {row["text"]: len(row["pairs"]) for row in read_rows(out / "labels.jsonl")}
    assert (labels["The zipper is flimsy ."], labels["It came in a box ."]) == (1, 0)
    (found,) = Extractor.load(out / "student/model.tar.gz").extract(texts[0])
    assert words_of(found) == [("zipper", "flimsy")]
    assert json.loads((out / "student/metrics.json").read_text())["best_validation_f1"] == 1

    trained = (out / "student/model.tar.gz").stat().st_mtime
    paote([*map(str, command)])
    assert (out / "student/model.tar.gz").stat().st_mtime == trained
    with pytest.raises(SystemExit, match="holds other work"):
        paote([*map(str, command), "--teacher", str(FIXTURES / "spanmlt.jsonnet")])


def test_the_first_member_is_repeated_up_to_its_share(tmp_path):
    own = [labelled("Good grip.", ("grip", "Good"))]
    folder = dataset(tmp_path / "data", own, [labelled("Dev.")])
    more = write_rows(tmp_path / "more.jsonl", [labelled(f"Box {n}.").to_json() for n in range(12)])
    reader = ReviewReader(first_share=0.25)
    texts = [i["examples"].metadata.review.text for i in reader.read(f"{folder}+{more}:train")]
    assert (texts.count("Good grip."), len(texts)) == (4, 16)
    assert len([*reader.read(f"{folder}:train")]) == 1


def test_a_killed_teacher_is_said_to_be_killed(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "_train_here", lambda *_: os.kill(os.getpid(), 9))
    config = FIXTURES / "spanmlt.jsonnet"
    raw = write_rows(tmp_path / "raw.jsonl", [{"text": "A sentence of its own."}])
    with pytest.raises(SystemExit, match="was killed, perhaps for lack of memory"):
        paote([*map(str, ("self-train", config, "starter", raw, "-o", tmp_path / "run"))])
