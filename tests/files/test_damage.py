"""A damaged or outsized file gets a message with its name, and never a traceback."""

import json
import random

import openpyxl
import pyarrow.parquet
import pytest

from paote_allennlp.corpora import datasets
from paote_allennlp.errors import DataError
from paote_allennlp.files import inputs
from tests.helpers import write_rows


@pytest.mark.parametrize("name", ["in.parquet", "in.xlsx"])
def test_a_damaged_binary_file(tmp_path, name):
    pyarrow.parquet.write_table(pyarrow.table({"text": ["Good lid"]}), tmp_path / "in.parquet")
    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.save(tmp_path / "in.xlsx")
    path, places = tmp_path / name, random.Random(0)
    whole, messages = path.read_bytes(), []
    for _ in range(150):
        cut = places.randrange(len(whole))
        path.write_bytes(whole[:cut] + b"\xff" + whole[cut + places.choice([1, 5]) :])
        try:
            list(inputs.read(path, inputs.ReadOptions()))
        except DataError as error:
            messages.append(str(error))
    assert len(messages) > 50 and all(name in message for message in messages)


@pytest.mark.parametrize(
    "item, message",
    [('"' + "a" * 300_000 + '"', "an item of over 200,000"), ("[" * 10**5, "nested too deeply")],
    ids=["long", "deep"],
)
def test_an_array_has_limits_for_each_item_but_not_for_the_whole(
    tmp_path, monkeypatch, item, message
):
    monkeypatch.setattr("paote_allennlp.files.inputs.document.MAX_LINE_LENGTH", 200_000)
    path, rows = tmp_path / "in.json", json.dumps([{"text": "a" * 1000}] * 500)
    path.write_text(rows)
    assert len(list(inputs.read_whole(path))) == 500
    path.write_text(f"{rows[:-1]}, {item}]")
    with pytest.raises(DataError, match=message):
        list(inputs.read_whole(path))


def test_an_offset_too_large_to_count(tmp_path):
    entity = {"id": 1, "label": "aspect", "start_offset": 0, "end_offset": 7}
    path = write_rows(tmp_path / "in.jsonl", [{"text": "a", "entities": [entity], "relations": []}])
    path.write_text(path.read_text().replace("7", "1e999"))
    with pytest.raises(DataError, match=r"in\.jsonl, line 1"):
        datasets.load(str(path))


def test_a_term_that_is_an_empty_word(tmp_path):
    (tmp_path / "in.txt").write_text("Good\tB-P\n\tB-T\n#Relations\n")
    with pytest.raises(DataError, match=r"in\.txt, line 3: the span"):
        datasets.load(str(tmp_path / "in.txt"))


def test_an_extractions_error_rows_do_not_stop_its_labelling(tmp_path, caplog):
    rows = [{"line": 1, "error": "not valid JSON"}, {"text": "Fine", "pairs": []}]
    (review,) = datasets.load(str(write_rows(tmp_path / "pairs.jsonl", rows)))
    assert review.text == "Fine" and "1 error rows are left out" in caplog.text
