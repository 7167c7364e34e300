"""Uses an `Extractor` as data people do: on frames, in other processes, and with own parts."""

import json
import os
import pickle
import shutil
import subprocess
import sys

import numpy as np
import pandas
import pyarrow
import pytest
import spacy

from paote_allennlp import Extractor
from paote_allennlp.cli.main import main
from paote_allennlp.extraction.manifest import Manifest
from tests.helpers import ROOT, paote, words_of
from tests.stored_models import (
    EXPORT,
    OWN_PART,
    PAIRS,
    SPANISH,
    TEXT,
    copied_export,
    edited_archive,
)


@pytest.fixture(scope="module")
def stored():
    return Extractor.load(EXPORT)


def run_script(folder, code):
    """Runs a script in a new process, and returns the JSON that it prints."""
    (folder / "script.py").write_text(code)
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, folder / "script.py"]
    return json.loads(subprocess.check_output(command, env=environment, timeout=600))


def test_a_data_frame_gives_a_review_for_each_row(stored):
    frame = pandas.DataFrame(
        {
            "Review Text": [TEXT, None, "Good grip."],
            "stars": pandas.array([2, 3, None], "Int64"),
            "date": pandas.to_datetime(["2024-03-01 08:30", None, "2024-03-02 00:00"]),
            "aspects": [None, np.nan, np.array(["grip"])],
        },
        index=[7, 7, 1],
    )
    reviews = stored.extract(frame)
    assert [*map(words_of, reviews)] == [PAIRS, [], [("grip", "Good")]]
    assert json.loads(json.dumps([review.fields for review in reviews])) == [
        {"rating": 2, "date": "2024-03-01T08:30:00"},
        {"rating": 3, "date": None},
        {"rating": None, "date": "2024-03-02T00:00:00"},
    ]
    assert stored.extract(frame.iloc[:0]) == []
    with pytest.raises(ValueError, match="stars"):
        stored.extract(frame[["stars"]])


@pytest.mark.parametrize(
    "given",
    [
        [TEXT, float("nan")],
        [TEXT, pandas.NA],
        [{"text": TEXT}, {"text": np.float32("nan")}],
        np.array([TEXT, np.nan], object),
        pandas.Series([TEXT, None], dtype="str"),
        pandas.Series([TEXT, None], dtype="string"),
        pandas.Series([TEXT, None], dtype="category"),
        pyarrow.table({"text": [TEXT, None]}),
        pyarrow.chunked_array([[TEXT], [None]], pyarrow.string()),
    ],
)
def test_a_missing_value_is_an_empty_text(stored, given):
    assert [(r.text, words_of(r)) for r in stored.extract(given)] == [(TEXT, PAIRS), ("", [])]


def test_apply_works_on_a_column_and_on_rows(stored):
    frame = pandas.DataFrame({"text": [TEXT, None], "shop": ["North", "South"]})
    for found in (frame.text.apply(stored.extract), frame.apply(stored.extract, axis=1)):
        assert [[*map(words_of, reviews)] for reviews in found] == [[PAIRS], [[]]]


def test_an_unknown_kind_of_frame_is_not_read_as_its_column_names(stored):
    class Frame(list):
        columns = ("text",)

    with pytest.raises(ValueError, match="this kind of data frame cannot be read"):
        stored.extract(Frame(Frame.columns))


def test_a_pickle_is_small_and_finds_its_model_from_another_folder(tmp_path, monkeypatch):
    folder = copied_export(tmp_path)
    monkeypatch.chdir(tmp_path)
    pickled = pickle.dumps(Extractor.load("export"))
    monkeypatch.chdir(ROOT)
    assert len(pickled) < 500
    assert pickle.loads(pickled) is pickle.loads(pickled)
    assert words_of(pickle.loads(pickled).extract(TEXT)[0]) == PAIRS
    Manifest.read(folder).model_copy(update={"threshold": 1.0}).write(folder)
    assert words_of(pickle.loads(pickled).extract(TEXT)[0]) == []
    shutil.rmtree(folder)
    with pytest.raises(ValueError, match="export is not there"):
        pickle.loads(pickled)


def test_the_ready_models_pickle_holds_no_path_of_this_machine():
    assert b"ready" not in pickle.dumps(Extractor.load())


@pytest.mark.slow
def test_spacy_pipes_in_spawned_processes(tmp_path):
    code = f"""
import json, multiprocessing, sys
sys.modules["torch"] = None  # Only to start sooner.
import spacy

if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    nlp = spacy.blank("en")
    nlp.add_pipe("paote", config={{"model": {str(EXPORT)!r}}})
    docs = nlp.pipe([{TEXT!r}, "", "Good grip."], n_process=2, batch_size=1)
    print(json.dumps([[pair["aspect"]["text"] for pair in doc._.pairs] for doc in docs]))
"""
    assert run_script(tmp_path, code) == [["zipper"], [], ["grip"]]


def test_the_spacy_component_shows_a_skipped_review_also_after_pickling():
    nlp = spacy.blank("en")
    pickled = pickle.dumps(nlp.add_pipe("paote"))
    for extension in ("pairs", "language", "skipped"):
        spacy.tokens.Doc.remove_extension(extension)
    texts = ["배송이 너무 느려요", SPANISH, "Crisp screen, flimsy stand."]
    korean, *read = pickle.loads(pickled).pipe(map(nlp.make_doc, texts))
    assert korean._.skipped.startswith("the model does not read Korean") and korean._.pairs == []
    found = [(doc._.language, doc._.skipped, len(doc._.pairs)) for doc in read]
    assert found == [("es", None, 2), ("en", None, 2)]


@pytest.mark.slow
def test_a_part_of_ones_own_is_included_and_follows_a_pickle(tmp_path, monkeypatch, capsys):
    (tmp_path / "own_scorer.py").write_text(OWN_PART.format(name="own_scorer"))
    archive = edited_archive(tmp_path, {"model.term_scorer.type": "own_scorer"})
    monkeypatch.chdir(tmp_path)
    with pytest.raises(
        SystemExit, match=r"'own_scorer', which is not registered.*--include-package"
    ):
        paote("extract", "--model", archive, "--text", TEXT)
    paote("extract", "--model", archive, "--text", TEXT, "--include-package", "own_scorer")
    assert capsys.readouterr().out.splitlines()[-1].split()[:2] == ["zipper", "flimsy"]

    code = f"""
import json, pickle
(review,) = pickle.loads({pickle.dumps(Extractor.load(archive))!r}).extract({TEXT!r})
print(json.dumps([pair.aspect.text for pair in review.pairs]))
"""
    assert run_script(tmp_path, code) == ["zipper"]


@pytest.mark.parametrize(
    "command",
    [
        *("extract", "serve", "configs", "check a", "score a b", "self-train a b c -o d"),
        *(f"{name} a -o b" for name in ("report", "export", "convert", "post-train")),
    ],
)
def test_every_command_includes_packages_and_names_a_missing_one(command):
    with pytest.raises(SystemExit, match="--include-package no_such_parts: No module named"):
        main([*command.split(), "--include-package", "no_such_parts"])


def test_a_model_that_is_not_there_is_named():
    with pytest.raises(ValueError, match=r"gone\.tar\.gz is not there"):
        Extractor.load("gone.tar.gz")
