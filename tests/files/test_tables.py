"""What a table means: its header, its text, its quotes and its sheet."""

from datetime import UTC, datetime
from decimal import Decimal

import pyarrow.parquet
import pytest

from paote_allennlp.errors import DataError
from tests.files.reading import lines, opened, read, texts, workbook_at

LID, FAN = "Loose lid.", "Quiet fan."


@pytest.mark.parametrize(
    "content",
    [
        f"Case,Kind,Message\n7,Review,{LID}\n8,Comment,{FAN}\n",
        f"text,kind,about\n{LID},review,product\n{FAN},comment,rating\n",
        f"Reviews,,\n,,\nGuest,Message,Stars\nBo,{LID},2\nCy,{FAN},5\n",
        f"Feedback\nGuest;Comment\nBo;{LID}\nCy;{FAN}\n",
        f"Reviews,2\nGuest,Stars,Comment\nBo,2,{LID}\nCy,5,{FAN}\n",
        f"Exported:,March\nid,review\n1,{LID}\n2,{FAN}\n",
        f"Shop,North\n\nid,review\n1,{LID}\n2,{FAN}\n",
        f"Spring survey\nReview\n{LID}\n{FAN}\n",
        f",review\n0,{LID}\n1,{FAN}\n",
        f'Title,Review Content,Comments\nHm,{LID},0\nOh,{FAN},"1,204"\n',
        f"Review,Comments\n{LID},\n{FAN},\n",
        f"Review,Developer Reply\n{LID},We will look into it.\n{FAN},\n",
    ],
)
def test_the_header_and_the_text_are_found(tmp_path, content):
    assert texts(tmp_path / "in.csv", content) == [LID, FAN]


@pytest.mark.parametrize(
    "content",
    [
        f"Case,Kind,Remark\n7,Question,{LID}\n8,Review,{FAN}\n",
        f"Case,Kind,Remark\n\n7,Review,{LID}\n8,Review,{FAN}\n",
        f"Remark,Kind,About\n{LID},review,product\n{FAN},review,product\n",
        f"Reviews\nGuest,Remark\nBo,{LID}\nCy,{FAN}\n",
        f"Comments,Remark\n3,{LID}\n0,{FAN}\n",
        f"Feedback,Remark\nVery satisfied,{LID}\nNeutral,{FAN}\n",
        f"Review,Remark\nBo Lindqvist,{LID}\nCy Okafor,{FAN}\n",
    ],
)
def test_data_counts_names_and_labels_get_a_question_whose_answer_works(tmp_path, content):
    with pytest.raises(DataError, match=r"has the columns .*'Remark'.* --text-column NAME"):
        read(tmp_path / "in.csv", content)
    assert texts(tmp_path / "in.csv", columns={"text": "remark"}) == [LID, FAN]


def test_counts_are_not_the_text_in_json_either(tmp_path):
    assert texts(tmp_path / "in.jsonl", lines({"comments": 4, "body": LID})) == [LID]


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize(
    "template", ["id|stars|review|date", "id|review", "review|date", "shop|review"]
)
def test_two_stray_quotes_do_not_merge_rows(tmp_path, separator, template):
    written = ['"Sturdy tray', LID, 'Only fits 9"', FAN]
    cells = {"id": "K7", "stars": "3", "date": "2021-06-01", "shop": "North"}
    names = template.split("|")
    rows = [names, *([cells.get(name, text) for name in names] for text in written)]
    assert texts(tmp_path / "in.csv", "\n".join(map(separator.join, rows))) == written


@pytest.mark.parametrize("row", ['1,"Fine\nlid, loose"', 'Bo,"Fine\nlid,loose"', '1,"A\nB,2"'])
def test_a_line_break_within_quotes_is_still_one_row(tmp_path, row):
    assert texts(tmp_path / "in.csv", f"id,review\n{row}\n") == [row.split('"')[1]]


def test_a_row_whose_cells_have_shifted_is_an_error(tmp_path):
    content = (
        "id,review,rating,date\n1,Short row\n2,Spare comma,1,2025-05-05,\n3,Hot tea, cold toast,2\n"
        "4,Hot tea,cold toast,2\n5,Hot tea, cold toast,2,2025-05-05\n6,Worded,four stars,May 2025\n"
    )
    assert texts(tmp_path / "in.csv", content) == ["Short row", "Spare comma", 4, 5, 6, "Worded"]
    assert texts(tmp_path / "in.csv", "review,guest\nHot tea, cold toast\nFine,Bo\n") == [2, "Fine"]
    assert texts(tmp_path / "in.csv", "review,stars\nHot tea, I guess\nFine, 4\n") == [2, "Fine"]


def test_several_texts_are_joined_in_the_order_named(tmp_path):
    content = f"Body,Title\n{LID},Hm\n{FAN},\n"
    named = {"text": ["title", "body"]}
    assert texts(tmp_path / "in.csv", content, columns=named) == [f"Hm\n\n{LID}", FAN]


@pytest.mark.parametrize(
    "cons, is_section",
    [
        ("Nothing, all was great", False),
        (" No complaints at all", False),
        ("Can't think of any. Lovely stay", False),
        ("Everything was perfect", False),
        ("No towels", True),
        ("No proper desk", True),
    ],
)
def test_a_heading_tells_no_polarity_where_the_text_denies_it(tmp_path, cons, is_section):
    (review,) = opened(tmp_path / "in.csv", f'id,cons\n1,"{cons}"\n')
    assert bool(review.sections) == is_section


def test_pros_and_cons_are_sections_and_fillers_are_no_text(tmp_path):
    content = (
        f"Negative_Review,Positive_Review\n{LID},{FAN}\nNo Negative,{FAN}\n{LID},No Positive\n"
    )
    assert [(r.text, r.sections) for r in opened(tmp_path / "in.csv", content)] == [
        (f"{FAN}\n\n{LID}", ((0, 10, "positive"), (12, 22, "negative"))),
        (FAN, ((0, 10, "positive"),)),
        (LID, ((0, 10, "negative"),)),
    ]


@pytest.mark.parametrize("scores", [("412", "3"), ("0.93", "0.2")])
def test_a_score_or_a_time_of_another_kind_is_no_field(tmp_path, scores):
    content = "text,score,time\n" + "".join(f"{LID},{score},10:15\n" for score in scores)
    assert read(tmp_path / "in.csv", content) == [{"text": LID}] * 2


def test_a_rating_of_one_part_is_not_the_rating(tmp_path):
    content = f"text,Rating (service),Rating (out of 5)\n{LID},1,4\n"
    assert read(tmp_path / "in.csv", content) == [{"text": LID, "rating": 4}]


def test_a_kept_column_never_overwrites_the_record(tmp_path):
    content = f"text,remark,stars,rating,aspects\nold,{LID},2,PG,lid\n"
    options = {"columns": {"text": "remark", "rating": "stars"}}
    assert read(tmp_path / "in.csv", content, keep=["text", "rating", "aspects"], **options) == [
        {"text": LID, "rating": 2, "kept_text": "old", "kept_rating": "PG", "kept_aspects": "lid"}
    ]


def test_a_sheet_of_notes_is_never_taken_for_the_reviews(tmp_path):
    notes = [["Comments"], ["Saved by the front desk."]]
    path = workbook_at(tmp_path / "in.xlsx", Data=[["Guest", "Remark"], ["Bo", LID]], Notes=notes)
    with pytest.raises(DataError, match=r"the sheets 'Data', 'Notes'\. Name the one"):
        read(path)
    assert texts(path, columns={"text": "Remark"}) == [LID]
    workbook_at(path, Notes=notes[1:] * 3, Data=[["Spring"], ["Guest", "Review"], ["Bo", LID]])
    assert opened(path).notes == ["sheet 'Data'", "header on line 2", "text from 'Review'"]


def test_excels_escape_for_a_carriage_return(tmp_path):
    path = workbook_at(tmp_path / "in.xlsx", Data=[["text"], ["Slow lift_x000D_\nSKU_x0041_"]])
    assert texts(path) == ["Slow lift\r\nSKU_x0041_"]


def test_parquet_gives_the_stored_values(tmp_path):
    second = int(datetime(2024, 2, 3, 4, 5, 6, tzinfo=UTC).timestamp()) * 10**9
    seen = pyarrow.struct([("on", pyarrow.timestamp("ns"))])
    columns = {
        "text": ["Café lid".encode(), LID.encode(), b"\xff"],
        "id": pyarrow.array([Decimal(2**60 + 1)] * 3, pyarrow.decimal128(38, 0)),
        "rating": pyarrow.array([4.3, None, 1], pyarrow.float32()),
        "date": pyarrow.array([second + 7, second, None], pyarrow.timestamp("ns", "UTC")),
        "seen": pyarrow.array([{"on": second + 1001}] * 3, seen),
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "in.parquet")
    same = {"id": 2**60 + 1, "seen.on": "2024-02-03T04:05:06.000001"}
    assert read(tmp_path / "in.parquet", keep=["seen.on"]) == [
        {"text": "Café lid", "rating": 4.3, "date": "2024-02-03T04:05:06.000000007+00:00", **same},
        {"text": LID, "rating": None, "date": "2024-02-03T04:05:06+00:00", **same},
        {"line": 3, "error": "the text must be a string, not bytes"},
    ]
