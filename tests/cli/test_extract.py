import csv
import json
import subprocess
import sys
import time
from pathlib import Path

import pyarrow.parquet
import pytest

from paote_allennlp.files.saving import sole_writer
from tests.helpers import paote, read_rows, write_rows

PAOTE = Path(sys.executable).with_name("paote")


@pytest.fixture
def model(exports):
    return exports("spanmlt")


def test_a_table_has_a_row_for_each_pair_and_holds_no_formula(model, tmp_path):
    rows = [
        {"id": "=1+1", "rating": 4, "text": "Good grip. Weak motor."},
        {"id": 2, "text": "It came in a box."},
        {"id": 3, "text": 7},
    ]
    source = write_rows(tmp_path / "in.jsonl", rows)
    for name in ("out.csv", "out.parquet"):
        with pytest.raises(SystemExit, match="1"):
            paote("extract", source, "--model", model, "-o", tmp_path / name)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        columns = "row", "id", "aspect", "error", "text"
        found = [[row[column] for column in columns] for row in csv.DictReader(file)]
    assert found == [
        ["1", "'=1+1", "grip", "", "Good grip. Weak motor."],
        ["1", "'=1+1", "motor", "", ""],
        ["2", "2", "", "", "It came in a box."],
        ["3", "", "", "line 3: the text must be a string, not int", ""],
    ]
    second = pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pylist()[1]
    assert [second[c] for c in ("id", "rating", "opinion", "opinion_end")] == [
        "=1+1",
        4,
        "Weak",
        15,
    ]
    assert {path.name for path in tmp_path.iterdir()} == {"in.jsonl", "out.csv", "out.parquet"}


@pytest.mark.parametrize("piped", ["Good grip.\n", '{"Review": "Good grip."}\n'])
def test_a_pipe_holds_text_or_json(model, piped):
    written = subprocess.check_output([PAOTE, "extract", "--model", model], input=piped, text=True)
    assert json.loads(written)["pairs"][0]["aspect"]["text"] == "grip"


def test_a_killed_run_resumes_with_no_row_lost_or_doubled(model, tmp_path, caplog):
    rows = [{"id": number, "text": f"The zipper is flimsy {number}."} for number in range(12_000)]
    source, output = write_rows(tmp_path / "in.jsonl", rows), tmp_path / "out.jsonl"
    command = ["extract", source, "--model", model, "-o", output]
    with subprocess.Popen([PAOTE, *command]) as process:
        while process.poll() is None and not any(p.stat().st_size for p in tmp_path.glob("*.rows")):
            time.sleep(0.01)
        process.kill()
    assert not output.exists()
    with next(tmp_path.glob("*.rows")).open("ab") as file:
        file.write(b'{"id": "cut sho')
    paote(*command)
    assert "Resuming after" in caplog.text
    assert [row["id"] for row in read_rows(output)] == [*range(len(rows))]


def test_rows_left_by_another_job_are_not_resumed(model, tmp_path):
    write_rows(tmp_path / f".out.jsonl.{'0' * 16}.rows", [{"text": "old"}])
    source = write_rows(tmp_path / "in.jsonl", [{"text": "new"}])
    paote("extract", source, "--model", model, "-o", tmp_path / "out.jsonl")
    assert [row["text"] for row in read_rows(tmp_path / "out.jsonl")] == ["new"]
    assert not list(tmp_path.glob(".*"))


def test_what_is_refused_before_any_work(model, tmp_path):
    source = write_rows(tmp_path / "a.jsonl", [{"text": "Good grip."}])
    with pytest.raises(SystemExit, match="is also an input"):
        paote("extract", tmp_path, "--model", model, "-o", source)
    output = tmp_path / "out.jsonl"
    with sole_writer(output), pytest.raises(SystemExit, match="another job is writing"):
        paote("extract", source, "--model", model, "-o", output)
    (tmp_path / "z.csv").write_text("a,b\n1,2\n")
    with pytest.raises(SystemExit, match=r"z\.csv has the columns 'a', 'b'"):
        paote("extract", tmp_path, "--model", model, "-o", output)
    assert not output.exists()
