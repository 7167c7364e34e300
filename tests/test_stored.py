"""What users stored must open in every later release. Never remake these files."""

import io
import json
import tarfile
from dataclasses import replace

import pytest

from paote_allennlp import Extractor
from paote_allennlp.corpora import datasets
from paote_allennlp.errors import DataError
from paote_allennlp.evaluation.scoring import links
from tests.helpers import ROOT, allennlp_here, read_rows, write_rows
from tests.stored_models import RECORDS, STORED

FORMAT_2 = STORED.with_name("format_2")


def test_records_open_whole():
    assert [review.to_json() for review in datasets.load(str(RECORDS))] == read_rows(RECORDS)


@pytest.mark.parametrize("name", ["model.tar.gz", "exported"])
@pytest.mark.slow
def test_a_model_gives_the_stored_pairs_and_can_be_fine_tuned(name, tmp_path, monkeypatch):
    monkeypatch.setenv("PAOTE_MODEL", str(STORED / name))
    monkeypatch.setenv("PAOTE_DATASET", str(RECORDS))
    changes = json.dumps({"trainer.num_epochs": 1})
    allennlp_here(
        "train", ROOT / "training_config/fine_tune.jsonnet", "-s", tmp_path, "-o", changes
    )
    stored = datasets.load(str(RECORDS))
    for model in (STORED / name, tmp_path / "model.tar.gz"):
        found = Extractor.load(model).extract([review.text for review in stored])
        assert [*map(links, found)] == [*map(links, stored)]


def test_an_export_and_records_of_format_2_keep_their_named_labels():
    stored = datasets.load(str(FORMAT_2 / "records.jsonl"))
    assert [review.to_json() for review in stored] == read_rows(FORMAT_2 / "records.jsonl")
    found = Extractor.load(FORMAT_2 / "exported").extract([review.text for review in stored])
    unscored = [[replace(pair, score=None) for pair in review.pairs] for review in found]
    assert unscored == [[*review.pairs] for review in stored]
    assert any(pair.request for review in found for pair in review.pairs)


def test_a_newer_archive_or_record_is_refused_by_name(tmp_path):
    with tarfile.open(tmp_path / "new.tar.gz", "w:gz") as archive:
        mark = tarfile.TarInfo("paote_format")
        mark.size = 1
        archive.addfile(mark, io.BytesIO(b"3"))
    with pytest.raises(DataError, match=r"new\.tar\.gz has format 3; upgrade"):
        Extractor.load(tmp_path / "new.tar.gz")
    rows = write_rows(tmp_path / "new.jsonl", [{"text": "a", "pairs": [], "paote_format": 3}])
    with pytest.raises(DataError, match="line 1: the record has format 3; upgrade"):
        datasets.load(str(rows))
