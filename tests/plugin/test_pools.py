"""Trains on several datasets at once."""

import pytest
import torch
from allennlp.data import Batch
from allennlp.models import load_archive

from paote_allennlp import Extractor
from paote_allennlp.errors import DataError
from paote_allennlp.plugin.backend import TorchBackend
from paote_allennlp.plugin.data.reader import ReviewReader
from tests.helpers import (
    labelled,
    train,
    words_of,
    write_dataset,
    write_rows,
)

SEAMS = "The seams are not strong."


@pytest.mark.parametrize("config", ["spanmlt", "mt_tsmsa"])
@pytest.mark.slow
def test_each_convention_keeps_its_own_answer(tmp_path, monkeypatch, config):
    dev = [labelled("Good grip.", ("grip", "Good"))]
    long = write_dataset(tmp_path / "long", [labelled(SEAMS, ("seams", "not strong")), *dev], dev)
    short = write_dataset(tmp_path / "short", [labelled(SEAMS, ("seams", "strong"))], dev)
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


@pytest.mark.slow
def test_a_source_without_implicit_labels_says_nothing_against_them(tmp_path, monkeypatch):
    stated, unsaid = labelled("Good grip.", ("grip", "Good")), labelled("Weak.", (None, "Weak"))
    folder = write_dataset(tmp_path / "data", [stated, unsaid], [stated])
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


def test_the_first_member_is_repeated_up_to_its_share(tmp_path):
    own = [labelled("Good grip.", ("grip", "Good"))]
    folder = write_dataset(tmp_path / "data", own, [labelled("Dev.")])
    more = write_rows(tmp_path / "more.jsonl", [labelled(f"Box {n}.").to_json() for n in range(12)])
    reader = ReviewReader(first_share=0.25)
    texts = [i["examples"].metadata.review.text for i in reader.read(f"{folder}+{more}:train")]
    assert (texts.count("Good grip."), len(texts)) == (4, 16)
    assert len([*reader.read(f"{folder}:train")]) == 1
