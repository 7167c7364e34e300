import csv

import pytest

from paote_allennlp.files.inputs.reading import REST_UNREAD
from paote_allennlp.files.outputs import publish
from tests.helpers import paote, write_rows
from tests.report.reviews import report_on, review

LID, PRICE = ("lid", "loose", "negative"), ("price", "fair", "positive")
RECORDS = [
    review(
        "The lid is loose, the price fair.", LID, PRICE, product="Jar", rating=3, id=7, shop="A"
    ),
    review("It came on a Monday.", product="Jug", rating=5, date="2024-03-04", shop="B"),
    review('- a "list"\r\n- of\rlines\n- loose lid', LID, product="=Jug", date="2024-03-05"),
    review("'- half an emoji \ud83d, and a loose lid", LID, rating=1.5),
    review("Do add a +1 button.", ("+1 button", "Do add", "neutral"), request=True, score=0.61),
    review("Broke.", (None, "Broke", "negative"), score=None),
    *[review("Same again.", id="x")] * 2,
    review("", rating=2),
    review("La tapa está floja.", skipped="another language"),
    {"line": 11, "error": "not valid JSON"},
]


def stored(output, records=RECORDS):
    """Saves records as `paote extract -o output` does."""
    publish(write_rows(output.with_name(".staged"), records), output)
    return output


@pytest.mark.parametrize("ending", [".csv", ".parquet", ".json", ".jsonl.gz"])
def test_each_kind_of_output_gives_the_same_report(ending, tmp_path):
    lines, other = stored(tmp_path / "pairs.jsonl"), stored(tmp_path / f"pairs{ending}")
    expected = report_on(lines)
    assert (expected["reviews"], expected["rating"], len(expected["requests"])) == (7, 3.17, 1)
    assert report_on(other) == expected
    by_shop = "--product-column", "shop"
    assert [*report_on(other, *by_shop)["products"]] == ["A", "B"]
    assert report_on(tmp_path, "--title", expected["title"]) == expected


def test_a_table_gives_the_same_page(tmp_path):
    records = [record for record in RECORDS if "emoji" not in record.get("text", "")]
    for ending in ("jsonl", "csv"):
        paote(
            "report",
            stored(tmp_path / f"pairs.{ending}", records),
            "-o",
            tmp_path / f"{ending}.html",
        )
    assert (tmp_path / "csv.html").read_bytes() == (tmp_path / "jsonl.html").read_bytes()


def test_naming_a_text_column_does_not_count_a_table_by_pairs(tmp_path):
    table = stored(tmp_path / "pairs.csv")
    assert report_on(table, "--text-column", "context") == report_on(table)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: [row[:-1] for row in rows], "the text of review 1 is missing"),
        (lambda rows: [rows[0], *rows[2:]], "the text of review 1 is missing"),
        (lambda rows: rows + rows[1:], "several reviews have the number 1"),
        (lambda rows: [*rows[:2], rows[2][:3]], "a row has 3 cells"),
    ],
)
def test_a_table_that_is_no_longer_whole_is_refused(change, message, tmp_path):
    table = stored(tmp_path / "pairs.csv", RECORDS[:2])
    rows = [*csv.reader(table.read_text("utf-8-sig").splitlines())]
    with table.open("w", newline="") as file:
        csv.writer(file).writerows(change(rows))
    with pytest.raises(SystemExit, match=f"pairs.csv: {message}"):
        report_on(table)


@pytest.mark.parametrize("ending", [".jsonl", ".csv"])
def test_a_folder_of_raw_reviews_and_their_extraction(ending, tmp_path, capsys):
    raw, extraction = tmp_path / "raw.csv", tmp_path / f"pairs{ending}"
    raw.write_text('said,stars\n"Crisp screen, flimsy stand.",3\nIt is great.,5\nIt is great.,5\n')
    column = "--text-column", "said"
    paote("extract", tmp_path, "-o", extraction, *column)
    capsys.readouterr()
    assert report_on(tmp_path, *column, "--title", "T") == report_on(extraction, "--title", "T")
    said = capsys.readouterr().err
    assert f"Read {extraction}: " in said
    assert f"Read {raw}: text from 'said'; rating from 'stars'. 3 of its 3 reviews are " in said

    raw.write_text(raw.read_text() + "It is great.,1\n")
    report = report_on(tmp_path, *column)
    assert (report["reviews"], report["rating"]) == (4, 3.5)
    with pytest.raises(SystemExit, match="was extracted without --product-column"):
        report_on(tmp_path, *column, "--product-column", "stars")


def test_an_extraction_that_chose_other_columns_still_counts_once(tmp_path):
    write_rows(
        tmp_path / "raw.jsonl", [{"text": "The lid is loose.", "product": "B01", "brand": "Acme"}]
    )
    stored(tmp_path / "pairs.jsonl", [review("The lid is loose.", LID, product="Acme")])
    report = report_on(tmp_path)
    assert (report["reviews"], [*report["products"]]) == (1, ["Acme"])


@pytest.mark.parametrize("joined", ["Poor\n\nThe lid is loose.", "The lid is loose.\n\nPoor"])
def test_an_extraction_that_read_the_title_too_still_counts_once(joined, tmp_path):
    (tmp_path / "raw.csv").write_text("title,review\nPoor,The lid is loose.\n")
    stored(tmp_path / "pairs.jsonl", [review(joined, LID)])
    assert report_on(tmp_path)["reviews"] == 1


def test_notes_and_earlier_reports_in_a_folder_are_not_reviews(tmp_path):
    stored(tmp_path / "pairs.jsonl")
    expected = report_on(tmp_path)
    for name in ("report.json", "report.csv"):
        paote("report", tmp_path, "-o", tmp_path / name)
    (tmp_path / "README.txt").write_text("These are the nice reviews of May.\n")
    assert report_on(tmp_path) == expected


@pytest.mark.parametrize("ending", [".jsonl", ".csv"])
def test_no_report_is_made_from_part_of_a_file(ending, tmp_path):
    cut = {"line": 2, "error": f"in.json is cut short{REST_UNREAD}"}
    with pytest.raises(SystemExit, match="the rest of the file cannot be read"):
        report_on(stored(tmp_path / f"pairs{ending}", [RECORDS[0], cut]))


def test_stock_phrases_in_unrelated_files_all_count(tmp_path):
    stored(tmp_path / "may.jsonl", [review("Great."), review("The lid is loose.", LID)])
    stored(tmp_path / "june.jsonl", [review("Great."), review("A fair price.", PRICE)])
    write_rows(
        tmp_path / "july.jsonl", [{"text": "Great."}, {"text": "Crisp screen, flimsy stand."}]
    )
    assert report_on(tmp_path)["reviews"] == 6


@pytest.mark.parametrize(
    "change",
    [
        {"score": 1.5},
        {"polarity": "happy"},
        {"aspect": {"start": 4, "end": 7, "text": "cap"}},
        {"opinion": {"start": 11, "end": 99}},
        {"opinion": {"start": 5, "end": 5, "text": ""}},
    ],
)
def test_a_fault_far_down_an_extraction_costs_only_its_row(change, tmp_path):
    sound = review("The lid is loose.", LID)
    faulty = sound | {"pairs": [sound["pairs"][0] | change]}
    report = report_on(write_rows(tmp_path / "in.jsonl", [*[sound] * 300, faulty]))
    assert (report["reviews"], report["left_out"]) == (300, {"error_rows": 1})


def test_a_rating_under_another_name_far_down_is_read(tmp_path):
    rows = [*[review("Fine.", rating=1)] * 300, *[review("Good.", stars=5)] * 100]
    assert report_on(write_rows(tmp_path / "in.jsonl", rows))["rating"] == 2
