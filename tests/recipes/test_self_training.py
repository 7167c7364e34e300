import json

import pytest

from paote_allennlp import Extractor
from tests.helpers import labelled, paote, read_rows, tiny_config, write_rows
from tests.stored_models import OWN_PART, TEXT, edited_archive


@pytest.mark.slow
def test_corrected_labels_give_a_new_student_that_may_have_parts_of_ones_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taught_scorer.py").write_text(OWN_PART.format(name="taught_scorer"))
    teacher = edited_archive(tmp_path, {"model.term_scorer.type": "taught_scorer"})
    changes = "{epochs: 1, model+: {term_scorer+: {type: 'taught_scorer'}}}"
    config, out = tiny_config(tmp_path, "spanmlt_self_trained", changes), tmp_path / "out"
    raw = write_rows(tmp_path / "raw.jsonl", [{"text": TEXT}])

    def classes(student):
        return Extractor.load(student / "model.tar.gz")._backend.model.labels.names["category"]

    def with_category(row, category):
        return row | {"pairs": [row["pairs"][0] | {"category": category}]}

    def self_train():
        arguments = "--teacher", teacher, "--include-package", "taught_scorer"
        paote("self-train", config, "own.jsonl", raw, "-o", out, *arguments)
        return sorted(classes(out / "student"))

    rows = [labelled(f"Tight lid {n}.", ("lid", "Tight")).to_json() for n in range(3)]
    for category in ("fit", "seal"):
        write_rows(tmp_path / "own.jsonl", [with_category(row, category) for row in rows])
        assert self_train() == [category]
    assert [*classes(out / "earlier_1/student")] == ["fit"]

    (taught,) = read_rows(out / "labels.jsonl")
    (out / "labels.jsonl").write_text(json.dumps(with_category(taught, "build")))
    assert self_train() == self_train() == ["build", "seal"]
    assert sorted(path.name for path in out.glob("earlier_*")) == ["earlier_1", "earlier_2"]
