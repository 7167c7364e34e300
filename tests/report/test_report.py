import csv
import json

import pytest

from paote_allennlp.recipes.reporting import ReportOptions, mention_table, write_report
from tests.helpers import paote, write_rows
from tests.report.reviews import fault, numbered, report_of, report_on, review, said

HOSTILE = "=</script><svg onload=alert(1)>"
LID = fault("lid", "loose", "design")


@pytest.fixture
def extracted(tmp_path):
    twice = ("battery", "Good", "positive"), ("battery life", "long", "positive")
    good = review("😀 Good battery, long battery life. Bye.", *twice, rating=5, author="Ann")
    loose = review("The lid is loose.", ("lid", "loose", "negative"), rating="1")
    broke = review("Broke.", (None, "Broke", "negative"), score=0.6, product="lamp ", id=1)
    rows = [
        *[good | {"product": "Lamp", "date": "2024-01-15"}] * 30,
        *[loose | {"product": "Jar", "date": "20/02/2024"}] * 10,
        *[broke] * 2,
        review(f"{HOSTILE} is odd", (HOSTILE, "odd", "negative"), product=HOSTILE),
        {"line": 9, "error": "not valid JSON"},
    ]
    return write_rows(tmp_path / "shop.jsonl", rows)


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [*csv.DictReader(file)]


def test_a_row_of_totals_is_no_review(tmp_path):
    (tmp_path / "in.csv").write_text(
        "product,review,rating\nJar,Good lid,5\nJar,Bad lid,2\nTotal,,7\n"
    )
    report = report_on(tmp_path / "in.csv")
    assert (report["reviews"], report["rating"]) == (2, 3.5)
    assert report["left_out"] == {"without_text": 1}


def test_a_signature_under_many_reviews_counts_once():
    signature = (
        "My ranking is hidden now, so please press the button below if this helped you at all."
    )
    triplets = ("lid", "Good", "positive"), ("ranking", "hidden", "negative")
    report = report_of([review(f"Good lid, number {n}. {signature}", *triplets) for n in range(3)])
    assert [(t["topic"], t["reviews"]) for t in report["topics"]] == [("lid", 3), ("ranking", 1)]
    assert report["left_out"] == {"pasted_opinions": 2}


def test_json_and_csv_count_distinct_reviews(extracted, tmp_path):
    report = report_on(extracted)
    assert (report["reviews"], report["rating"]) == (42, 4)
    assert report["left_out"] == {"repeated_rows": 1, "error_rows": 1}
    battery = report["topics"][0]
    assert battery["members"] == ["battery", "battery life"]
    assert battery["positive"] == {
        "reviews": 30,
        "words": ["good", "long"],
        "periods": {"2024-01-15": 30},
    }
    assert [*report["products"]] == ["Lamp", "Jar", HOSTILE]

    paote("report", extracted, "-o", tmp_path / "out.csv")
    rows = [
        [row["product"], row["topic"], row["negative"]] for row in rows_of(tmp_path / "out.csv")
    ]
    assert rows[:3] == [
        ["", t["topic"], str(t["negative"]["reviews"])] for t in report["topics"][:3]
    ]
    assert rows[-1] == [f"'{HOSTILE}", f"'{HOSTILE}", "1"]


def test_the_keys_of_the_first_version_stay(extracted):
    report = report_on(extracted)
    view = {"reviews", "rating", "periods", "recent_periods", "topics"}
    assert report.keys() >= {"title", "left_out", "products", *view}
    assert report["products"]["Jar"].keys() >= view
    topic = {"topic", "reviews", "rating", "members", "positive", "negative", "neutral", "rise"}
    assert report["topics"][0].keys() >= topic


def test_an_export_that_was_pasted_twice_counts_once_but_stock_phrases_all_count():
    fields = {"product": "Jar", "date": "2024-05-01"}
    long = [
        review(f"The lid is loose, as I found on day number {n}.", LID, **fields) for n in range(5)
    ]
    once = [*long, *[review("Great!", **fields)] * 3]
    assert report_of(once)["reviews"] == 8
    twice = report_of(once * 2)
    assert (twice["reviews"], twice["left_out"]) == (8, {"repeated_rows": 8})
    assert report_of([long[0], long[0] | {"date": "2024-05-02"}])["reviews"] == 2
    assert report_of(numbered([long[0]] * 2))["reviews"] == 2


def test_the_rating_of_those_who_complain_stands_apart():
    good = said(("staff", "friendly", "positive", "staff"), rating=10)
    bad = said(fault("staff", "rude", "staff"), rating=2)
    (theme,) = report_of([good] * 3 + [bad])["themes"]
    assert (theme["rating"], theme["complaint_rating"]) == (8, 2)


def test_reviews_without_any_pair_give_an_empty_report(tmp_path):
    path = write_rows(tmp_path / "in.jsonl", [said(product="Jar", rating=3, date="2024-01-01")])
    report = report_on(path, "--mentions", tmp_path / "rows.csv")
    assert [report[name] for name in ("reviews", "themes", "problems", "topics")] == [1, [], [], []]
    assert rows_of(tmp_path / "rows.csv") == []


@pytest.mark.parametrize(
    ("options", "count"),
    [
        (["--product", "jar", "--product", "Lamp"], 41),
        (["--product", "Jar"], 10),
        (["--rating", "1-2"], 10),
        (["--rating", "5"], 30),
        (["--since", "2024-02-20"], 10),
        (["--since", "16 Jan 2024", "--until", "2024-02"], 10),
        (["--until", "2024-01-15"], 30),
        (["--until", "2024", "--rating", "1 to 5"], 40),
    ],
)
def test_filters(extracted, options, count):
    assert report_on(extracted, *options)["reviews"] == count


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--product", "Jug"], r"no review of 'Jug'\. The products include .*'Jar'"),
        (["--rating", "low"], "give a number or a range"),
        (["--rating", "2-4"], "they run from 1.0 to 5.0"),
        (["--rating", "1", "--without", "ratings"], "no review has a rating to filter by"),
        (["--since", "July"], "give a day such as"),
        (["--since", "01/02/2024"], "day first or month first"),
        (["--since", "2024-03", "--until", "2024-02"], "is later than"),
        (["--since", "2025"], "they run from 2024-01-15 to 2024-02-20"),
        (["--mentions", "rows.json"], "ends in .csv"),
    ],
)
def test_a_faulty_option_is_refused(extracted, options, message):
    with pytest.raises(SystemExit, match=message):
        report_on(extracted, *options)


def test_the_rows_behind_a_report(tmp_path):
    rows = [
        review(
            "😀 It keeps falling out.", fault(None, "keeps falling out", "fit"), id="a", rating=1
        ),
        review("=1+1 is the best", ("=1+1", "best", "positive", "accuracy"), id="b", rating=5),
    ]
    (folder := tmp_path / "d").mkdir()
    path = write_rows(folder / "in.jsonl", rows)
    expected = report_on(folder, "--mentions", folder / "rows.csv")
    columns = ["id", "opinion_start", "opinion_end", "polarity", "theme", "topic", "problem"]
    assert [[row[name] for name in columns] for row in rows_of(folder / "rows.csv")] == [
        ["a", "5", "22", "negative", "fit", "", "keeps falling out"],
        ["b", "12", "16", "positive", "accuracy", "'=1+1", ""],
    ]
    assert report_on(folder) == expected
    table = mention_table([path], ReportOptions(rating="5"))
    assert table.select("aspect", "context").rows() == [("=1+1", "=1+1 is the best")]


def test_the_function_does_the_whole_job(extracted, tmp_path):
    options = ReportOptions(products=["Jar"])
    summary = write_report([str(extracted)], str(tmp_path / "jar.json"), options, title="J")
    assert (summary.reviews, summary.left_out) == (10, {"error_rows": 1})
    report = json.loads(summary.output.read_text())
    assert report == report_on(extracted, "--product", "Jar", "--title", "J")


def test_the_summary_is_made_from_the_figures():
    rows = [said(LID)] * 3 + [said(("price", "fair", "positive", "price"))] * 2 + [said()] * 5
    assert [sentence["text"] for sentence in report_of(rows)["summary"]] == [
        "Complaints are most often about design: 3 of 10 reviews (30%).",
        'The commonest problem is in 3 of 10 reviews (30%), in words such as "lid loose".',
        "Praise is most often for price: 2 of 10 reviews (20%).",
    ]
