import json
import os

import pytest

from paote_allennlp import Extractor
from paote_allennlp.recipes import training
from tests.helpers import (
    FIXTURES,
    labelled,
    paote,
    read_rows,
    tiny_config,
    words_of,
    write_dataset,
    write_rows,
)
from tests.stored_models import OWN_PART, TEXT, edited_archive

pytestmark = pytest.mark.slow


def test_corrected_labels_give_a_new_student_that_may_have_parts_of_ones_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taught_scorer.py").write_text(OWN_PART.format(name="taught_scorer"))
    teacher = edited_archive(tmp_path, {"model.term_scorer.type": "taught_scorer"})
    changes = "{epochs: 1, model+: {term_scorer+: {type: 'taught_scorer'}}}"
    config, out = tiny_config(tmp_path, "spanmlt_self_trained", changes), tmp_path / "out"
    raw = write_rows(tmp_path / "raw.jsonl", [{"text": TEXT}])

    def classes(student):
        return Extractor.load(student / "model.tar.gz").backend.model.labels.names["category"]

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


def test_a_student_learns_what_only_its_teacher_knew(tmp_path, archives, capsys):
    known = [labelled("Good grip.", ("grip", "Good"))]
    folder = write_dataset(tmp_path / "data", known, known)
    write_rows(folder / "test.jsonl", [labelled("Weak motor.", ("motor", "Weak")).to_json()])
    texts = ["The zipper is flimsy. It came in a box.", "WEAK MOTOR", "Good grip!"]
    raw = write_rows(tmp_path / "raw.jsonl", [{"text": text} for text in texts])
    config = tiny_config(tmp_path, "spanmlt_self_trained")
    teacher, out = archives("spanmlt"), tmp_path / "out"
    command = ["self-train", config, folder, raw, "--teacher", teacher, "-o", out]
    paote(*command)

    assert "3 distinct sentences; 1 more are in a test split." in capsys.readouterr().out
    labels = {row["text"]: len(row["pairs"]) for row in read_rows(out / "labels.jsonl")}
    assert (labels["The zipper is flimsy ."], labels["It came in a box ."]) == (1, 0)
    (found,) = Extractor.load(out / "student/model.tar.gz").extract(texts[0])
    assert words_of(found) == [("zipper", "flimsy")]
    assert json.loads((out / "student/metrics.json").read_text())["best_validation_f1"] == 1

    trained = (out / "student/model.tar.gz").stat().st_mtime
    paote(*command)
    assert (out / "student/model.tar.gz").stat().st_mtime == trained
    with pytest.raises(SystemExit, match="holds other work"):
        paote(*command, "--teacher", FIXTURES / "spanmlt.jsonnet")


def test_a_killed_teacher_is_said_to_be_killed(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "_train_here", lambda *_: os.kill(os.getpid(), 9))
    config = FIXTURES / "spanmlt.jsonnet"
    raw = write_rows(tmp_path / "raw.jsonl", [{"text": "A sentence of its own."}])
    with pytest.raises(SystemExit, match="was killed, perhaps for lack of memory"):
        paote("self-train", config, "starter", raw, "-o", tmp_path / "run")
