"""Random tables come back whole from every container and dialect."""

import csv
import gzip
import io
import json

import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.files.reading import lines, read, workbook_at

NAMES = {
    "text": ["text", "Review Text", "COMMENT", "review_body"],
    "id": ["id", "Review ID"],
    "product": ["product", "asin"],
    "rating": ["stars", "Review Score"],
    "date": ["date", "createdAt"],
    "guest": ["Guest", "Note"],
}
WORDS = ["Review", "product", "lid", "12", "é👍", *' ,;\t|"\n.\\', ", ", '""']
VALUES = {
    "text": st.lists(st.sampled_from(WORDS), max_size=8).map(lambda w: "Ok" + "".join(w)),
    "id": st.integers(0, 10**22).map(str),
    "product": st.sampled_from(["Kettle", "review", 'Tray, 9"', None]),
    "rating": st.sampled_from([1, 5, 4.5, "FOUR", None]),
    "date": st.sampled_from(["2024-02-29", "5/6/24", None]),
    "guest": st.sampled_from(["Bo", "Cy Okafor", "Comment", "7", None]),
}


@st.composite
def tables(draw):
    """Draws the headings, the rows of cells, and the records that these should give."""
    others = draw(st.lists(st.sampled_from([*NAMES][1:]), unique=True))
    roles = draw(st.permutations(["text", *others]))
    rows = draw(
        st.lists(st.fixed_dictionaries({r: VALUES[r] for r in roles}), min_size=1, max_size=5)
    )
    records = [{role: v for role, v in row.items() if role != "guest"} for row in rows]
    header = [draw(st.sampled_from(NAMES[role])) for role in roles]
    return header, [[row[role] for role in roles] for row in rows], records


TITLES = st.sampled_from([[], [["Spring export"]], [["Spring export"], ["Saved on 5 May"], []]])


@settings(max_examples=300)
@given(
    tables(),
    TITLES,
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.booleans(),
)
def test_delimited(tmp_path_factory, table, titles, separator, quoting, end, encoding, packed):
    header, rows, records = table
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter=separator, quoting=quoting, lineterminator=end)
    writer.writerows([*titles, header, *rows])
    content = saved.getvalue().encode(encoding)
    path = tmp_path_factory.getbasetemp() / ("in.csv.gz" if packed else "in.csv")
    assert read(path, gzip.compress(content) if packed else content) == records


@settings(max_examples=25)
@given(tables(), TITLES)
def test_workbook(tmp_path_factory, table, titles):
    header, rows, records = table
    path = tmp_path_factory.getbasetemp() / "in.xlsx"
    assert read(workbook_at(path, Empty=[], Data=[*titles, header, *rows])) == records


@settings(max_examples=25)
@given(tables())
def test_parquet(tmp_path_factory, table):
    header, rows, records = table
    columns = {n: [v and str(v) for v in column] for n, *column in zip(header, *rows, strict=True)}
    path = tmp_path_factory.getbasetemp() / "in.parquet"
    pyarrow.parquet.write_table(pyarrow.table(columns), path)
    assert read(path) == [{role: v and str(v) for role, v in r.items()} for r in records]


@pytest.mark.parametrize(
    "write",
    [
        lambda rows: lines(*rows),
        lambda rows: json.dumps(rows, ensure_ascii=False),
        lambda rows: json.dumps({"page": 1, "data": {"items": rows}}, indent=2).encode("utf-16"),
    ],
    ids=["lines", "array", "nested"],
)
@settings(max_examples=40)
@given(table=tables())
def test_json(tmp_path_factory, write, table):
    header, rows, records = table
    content = write([dict(zip(header, row, strict=True)) for row in rows])
    assert read(tmp_path_factory.getbasetemp() / "in.json", content) == records
