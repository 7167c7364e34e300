import csv
import gzip
import io
import json
from datetime import datetime

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paote_allennlp.errors import DataError
from paote_allennlp.files import inputs
from paote_allennlp.files.inputs import workbook
from tests.files.reading import lines, read

TEXT = 'Café "quiet";\nlid, loose'
ROW = {"text": TEXT, "product": "p", "rating": 4, "date": "2020-09-13"}
CELLS = '"Café ""quiet"";\nlid, loose"'


EXPORTS = {
    "yelp.json": lines({"text": TEXT, "business_id": "p", "stars": 4.0, "date": "2020-09-13"}),
    "amazon.json.gz": gzip.compress(
        lines({"reviewText": TEXT, "asin": "p", "overall": 4, "unixReviewTime": 1600000000})
    ),
    "amazon.jsonl": lines(
        {"text": TEXT, "asin": "x", "parent_asin": "p", "rating": 4, "timestamp": 1600000000123}
    ),
    "array.json": json.dumps([ROW | {"author": "x"}], indent=2),
    "powershell.jsonl": lines(ROW).decode().encode("utf-16"),
    "play.csv": (
        "Package Name,Review Submit Date and Time,Star Rating,Review Title,Review Text,"
        f"Developer Reply Text\r\np,2020-09-13,4,Hi,{CELLS},Thanks\r\n"
    ).encode("utf-16"),
    "titled.CSV": "\ufeffsep=;\nReview;;;\n\nPRODUCT;Rating; review ;Date\n;;;\n"
    f"p;4,0;{CELLS};2020-09-13",
    "typed.csv": f"product, text, rating, date\np , {CELLS}, 4, 2020-09-13\n",
    "tabs.tsv": f"comment\tproduct\tstars\tdate\t\n{CELLS}\tp\t4\t2020-09-13\t\n",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_each_export_gives_the_same_review(tmp_path, name):
    assert read(tmp_path / name, EXPORTS[name]) == [ROW]


def test_a_workbook(tmp_path, monkeypatch):
    book, path = openpyxl.Workbook(), tmp_path / "in.xlsx"
    book.active.append(["Notes"])
    sheet = book.create_sheet("Data")
    for cells in (["Q3"], [], [*ROW], [TEXT, "p", 4, datetime(2020, 9, 13)], [10]):
        sheet.append(cells)
    book.save(path)
    assert read(path) == [ROW, dict.fromkeys(ROW) | {"text": "10"}]
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(DataError, match=r"'Data', 'Data Copy'\. Name the one to read: --sheet"):
        read(path)
    assert read(path, sheet="data")[0] == ROW
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(DataError, match="unpacks to over 1,000 bytes"):
        read(path)


def test_parquet(tmp_path):
    table = pyarrow.Table.from_pylist([ROW | {"date": datetime(2020, 9, 13), "photo": b"\xff"}])
    pyarrow.parquet.write_table(table, tmp_path / "in.parquet")
    assert read(tmp_path / "in.parquet") == [ROW]


@pytest.mark.parametrize("name", ["in.xlsx", "in.parquet", "in.csv.gz", "in.json"])
def test_a_damaged_file_is_named(tmp_path, name):
    with pytest.raises(DataError, match=f"{name} is"):
        read(tmp_path / name, '[{"text": "a')


def test_stars_without_text_are_an_empty_review_only_beside_reviews_with_text(tmp_path):
    assert read(tmp_path / "a.json", lines({"overall": 5}, {"reviewText": "x"}))[0]["text"] == ""
    (row,) = read(tmp_path / "b.json", lines({"overall": 5, "words": "x"}))
    assert row == {"line": 1, "error": "the row has no \"text\" field, only ['overall', 'words']"}


@pytest.mark.parametrize("header", ["Review,Comment", "Words,Remark", "Text,text"])
def test_an_ambiguous_table_lists_its_columns(tmp_path, header):
    first, second = header.split(",")
    with pytest.raises(DataError, match=f"columns '{first}', '{second}'. Name .* --text-column"):
        read(tmp_path / "in.csv", f"{header}\na,b\n")


def test_named_columns_win(tmp_path):
    content = "Export\nText;Remark;Shop;Product;Title\na;b;c;d;e\n"
    columns = {"text": "remark", "product": "SHOP"}
    rows = read(tmp_path / "in.csv", content, columns=columns, keep=["title"])
    assert rows == [{"text": "b", "product": "c", "title": "e"}]
    with pytest.raises(DataError, match="0 columns named 'when'"):
        read(tmp_path / "in.csv", columns={"date": "when"})


def test_a_bad_row_costs_only_itself(tmp_path):
    content = (
        b'id,text\n1,"never closed, so\n2,fine\n3,bare, comma\n4,caf\xe9\n5,"Great" buy\n6,"a\n\nb"'
    )
    rows = read(tmp_path / "in.csv", content)
    assert [row.get("line") or row["text"] for row in rows] == [
        *(2, "fine", 4, 5, '"Great" buy', "a\n\nb")
    ]
    assert read(tmp_path / "in.csv", encoding="cp1252")[3]["text"] == "café"


def test_one_column_may_hold_bare_commas(tmp_path):
    assert read(tmp_path / "in.csv", "Review\nGood, cheap; small\n") == [
        {"text": "Good, cheap; small"}
    ]


@given(
    st.lists(st.text(' ,;\t|"\nab', min_size=1).map(str.lstrip).filter(bool), max_size=5),
    st.sampled_from(",;\t|"),
)
def test_what_a_spreadsheet_writes_comes_back(tmp_path_factory, texts, separator):
    content = io.StringIO()
    csv.writer(content, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    rows = read(tmp_path_factory.getbasetemp() / "in.csv", content.getvalue())
    assert [row["text"] for row in rows] == texts


def test_a_folder_gives_its_review_files_by_name(tmp_path):
    (tmp_path / "b").mkdir()
    for name in ("c.txt", "b/a.csv.gz", ".hidden.csv", "~$lock.xlsx", "photo.png"):
        (tmp_path / name).touch()
    assert inputs.files_in([tmp_path]) == [tmp_path / "b/a.csv.gz", tmp_path / "c.txt"]


@pytest.mark.parametrize("ending", inputs.CONTAINERS)
def test_a_file_that_cannot_be_opened_is_not_called_damaged(tmp_path, ending):
    (path := tmp_path / f"reviews.{ending}").mkdir()
    with pytest.raises(IsADirectoryError):
        read(path)
