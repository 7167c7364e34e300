"""The files that `paote extract` reads and writes, and what it says of them."""

import csv
import gzip
import json
import os
import subprocess
import sys

import pytest

from paote_allennlp.corpora import datasets
from tests.helpers import paote, read_rows, write_rows

TEXT = "Crisp screen, flimsy stand."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "d").mkdir()
    (tmp_path / "d/in.csv").write_text(f'Title,Review,category,score\nHm,"{TEXT}",Phones,4\n')
    return tmp_path


def test_the_closing_line_says_what_was_chosen(folder, capsys):
    write_rows(folder / "d/asked.jsonl", [{"text": TEXT, "aspects": ["stand"]}])
    paote("extract", "d", "-o", "out.jsonl")
    assert capsys.readouterr().err.replace(os.sep, "/") == (
        "2 of 2 rows done. Read d/asked.jsonl: text from 'text'; in rows with `aspects`, only the "
        "opinions of those given aspects were sought. Read d/in.csv: text from 'Review'; rating "
        "from 'score'; 'Title' left unread (repeat --text-column to read several).\n"
    )


def test_a_column_of_pros_or_cons_gives_its_pairs_the_polarity(folder):
    write_rows(folder / "in.jsonl", [{"pros": TEXT, "cons": TEXT}])
    paote("extract", "in.jsonl", "--text-column", "cons", "--text-column", "pros", "-o", "o.jsonl")
    (record,) = read_rows(folder / "o.jsonl")
    assert record["text"] == f"{TEXT}\n\n{TEXT}"
    assert [pair["polarity"] for pair in record["pairs"]] == ["negative"] * 2 + ["positive"] * 2


def test_kept_columns_stand_beside_the_pairs_own(folder):
    paote("extract", "d/in.csv", "--keep", "category", "--keep", "score", "-o", "out.csv")
    with (folder / "out.csv").open(encoding="utf-8-sig") as file:
        row = next(csv.DictReader(file))
    assert (row["kept_category"], row["kept_score"], row["aspect"]) == ("Phones", "4", "screen")
    assert row["category"] != "Phones" and float(row["score"]) <= 1


def test_a_json_output_is_an_array_that_the_other_commands_read(folder):
    for name in ("out.jsonl", "out.json", "out.json.gz"):
        paote("extract", "d/in.csv", "-o", name)
    records = read_rows(folder / "out.jsonl")
    assert json.loads((folder / "out.json").read_bytes()) == records
    assert json.loads(gzip.decompress((folder / "out.json.gz").read_bytes())) == records
    assert datasets.load("out.json") == datasets.load("out.jsonl")
    paote("score", "out.jsonl", "out.json")


def test_results_in_the_input_folder_are_not_read_as_reviews(folder, capsys):
    (folder / "d/README.txt").write_text("These came from the shop.\n")
    for name in ("pairs.csv", "pairs.json", "pairs.parquet", "pairs.jsonl", "pairs.jsonl"):
        paote("extract", "d", "-o", f"d/{name}")
    assert [record["text"] for record in read_rows(folder / "d/pairs.jsonl")] == [TEXT]
    for name in ("report.json", "report.csv", "report.json"):
        paote("report", "d", "-o", f"d/{name}")
        said = capsys.readouterr().err
        assert "from 1 reviews" in said and "in.csv: text from 'Review'" in said


def test_no_report_is_made_from_a_part(folder, capsys):
    (folder / "cut.json").write_text(json.dumps([{"text": TEXT}] * 3)[:-9])
    with pytest.raises(SystemExit, match="1"):
        paote("extract", "cut.json", "-o", "out.jsonl")
    assert "Some of the input could not be read at all" in capsys.readouterr().err
    for name in ("cut.json", "out.jsonl"):
        with pytest.raises(SystemExit, match="the rest of the file cannot be read"):
            paote("report", name, "-o", "report.json")
    assert not (folder / "report.json").exists()


def test_an_option_is_never_abbreviated(capsys):
    with pytest.raises(SystemExit, match="2"):
        paote("extract", "d/in.csv", "--rating", "score")
    assert "unrecognized arguments: --rating" in capsys.readouterr().err


def test_redirected_output_holds_an_emoji_and_the_start_imports_no_torch():
    program = "import sys; from paote_allennlp.cli.main import main; main(); print([*sys.modules])"
    printed = subprocess.check_output(
        [sys.executable, "-c", program, "extract", "--text", f"👍 {TEXT}"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    ).decode()
    assert f"👍 {TEXT}" in printed
    assert "'onnxruntime'" in printed and "'torch'" not in printed
