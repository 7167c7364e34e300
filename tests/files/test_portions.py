import gzip
import json

import pyarrow.parquet
import pytest

from paote_allennlp.files.inputs import ReadOptions, in_portions, portions, read

ROWS = [{"Body": f"Größe {number} is too small.", "stars": number % 5} for number in range(50)]


@pytest.fixture(autouse=True)
def small_portions(monkeypatch):
    monkeypatch.setattr(portions, "PORTION_BYTES", 200)
    monkeypatch.setattr(portions, "PORTION_ROWS", 7)


def portion_count(path):
    """Also checks that the portions, one after another, are the whole file."""
    parts = in_portions(path, ReadOptions())
    assert [row for part in parts for row in read(path, part)] == [*read(path, ReadOptions())]
    return len(parts)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r\n\n", "\r\r\n"])
def test_jsonl_keeps_its_rows_and_the_line_numbers_of_its_faults(tmp_path, end):
    lines = [json.dumps(row, ensure_ascii=False) for row in ROWS]
    lines[30], lines[41] = "{broken", "x" * 700
    (path := tmp_path / "in.jsonl").write_bytes(end.join(lines).encode("utf-8-sig"))
    assert portion_count(path) > 10


@pytest.mark.parametrize("group", [3, 7, 20, 100])
def test_parquet_is_divided_across_its_row_groups(tmp_path, group):
    path = tmp_path / "in.parquet"
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ROWS), path, row_group_size=group)
    assert portion_count(path) == 8


def test_a_file_that_cannot_be_entered_midway_stays_whole(tmp_path):
    text = "".join(json.dumps(row) + "\n" for row in ROWS)
    (tmp_path / "wide.jsonl").write_text(text, encoding="utf-16")
    (tmp_path / "packed.jsonl.gz").write_bytes(gzip.compress(text.encode()))
    assert [*map(portion_count, tmp_path.iterdir())] == [1, 1]
