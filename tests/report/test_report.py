import csv
import json

import pytest
from playwright.sync_api import expect

from paote_allennlp.recipes.reporting import write_report
from paote_allennlp.report import evidence
from tests.helpers import paote, write_rows
from tests.report.reviews import report_on, review

HOSTILE = "=</script><svg onload=alert(1)>"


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


def test_a_row_of_totals_is_no_review(tmp_path):
    (tmp_path / "in.csv").write_text(
        "product,review,rating\nJar,Good lid,5\nJar,Bad lid,2\nTotal,,7\n"
    )
    paote("report", tmp_path / "in.csv", "-o", tmp_path / "out.json")
    report = json.loads((tmp_path / "out.json").read_text())
    assert (report["reviews"], report["rating"], report["left_out"]) == (
        2,
        3.5,
        {"without_text": 1},
    )


def test_a_signature_under_many_reviews_counts_once(tmp_path):
    signature = (
        "My ranking is hidden now, so please press the button below if this helped you at all."
    )
    triplets = ("lid", "Good", "positive"), ("ranking", "hidden", "negative")
    rows = [review(f"Good lid, number {n}. {signature}", *triplets) for n in range(3)]
    paote("report", write_rows(tmp_path / "in.jsonl", rows), "-o", tmp_path / "out.json")
    report = json.loads((tmp_path / "out.json").read_text())
    assert [(t["topic"], t["reviews"]) for t in report["topics"]] == [("lid", 3), ("ranking", 1)]
    assert report["left_out"] == {"pasted_opinions": 2}


def test_json_and_csv_count_distinct_reviews(extracted, tmp_path):
    for name in ("out.json", "out.csv"):
        paote("report", extracted, "-o", tmp_path / name)
    report = json.loads((tmp_path / "out.json").read_text())
    assert (report["reviews"], report["rating"]) == (42, 4)
    assert report["left_out"] == {"repeated_rows": 1, "error_rows": 1}
    battery, lid = report["topics"][:2]
    assert battery["members"] == ["battery", "battery life"]
    assert battery["positive"] == {
        "reviews": 30,
        "words": ["good", "long"],
        "periods": {"2024-01-15": 30},
    }
    assert (battery["rise"], lid["rise"]) == (None, {"reviews": 10, "share": 1, "earlier_share": 0})
    assert [*report["products"]] == ["Lamp", "Jar", HOSTILE]

    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        rows = [[row[c] for c in ("product", "topic", "negative")] for row in csv.DictReader(file)]
    assert rows[:3] == [
        ["", t["topic"], str(t["negative"]["reviews"])] for t in report["topics"][:3]
    ]
    assert rows[-1] == [f"'{HOSTILE}", f"'{HOSTILE}", "1"]


def test_the_page(extracted, tmp_path, page):
    paote("report", extracted, "-o", tmp_path / "out.html", "--title", HOSTILE)
    page.goto((tmp_path / "out.html").as_uri())
    pros, cons = page.locator(".ranking.positive"), page.locator(".ranking.negative")
    expect(page.locator("h1")).to_have_text(HOSTILE)
    expect(page.locator(".note")).to_contain_text("are not counted: 1")
    expect(pros.locator("button")).to_have_text(["batterygood, long30"])
    expect(cons.locator("strong")).to_have_text(["lid", HOSTILE, "Complaints without an aspect"])
    expect(page.locator("#rising")).to_contain_text("lid: complaints in 100.0% of reviews")
    expect(page.locator("#topics tbody tr").first).to_contain_text("5.00 (+1.00)")

    pros.locator("button").press("Enter")
    expect(page.locator("#evidence .hint")).to_have_text(
        "30 reviews. Worded as: battery, battery life."
    )
    first = page.locator("#evidence li").first
    expect(first).to_contain_text("😀 Good battery, long battery life. positive · Lamp · rated 5")
    expect(first.locator("mark")).to_have_text(["Good", "battery"])
    page.keyboard.press("Escape")
    cons.locator("button").nth(1).click()
    expect(page.locator("#evidence mark.aspect")).to_have_text(HOSTILE)
    page.keyboard.press("Escape")

    page.select_option("#product", label="Lamp (31)")
    expect(cons.locator("strong")).to_have_text(["Complaints without an aspect"])
    page.select_option("#confidence", label="0.7 or more")
    expect(cons.locator("strong")).to_have_count(0)
    page.select_option("#other", label="Jar (10)")
    cells = page.locator("#comparison tbody tr").first.locator("th, td")
    expect(cells).to_have_text(["lid", "0.0%", "0.0%", "0.0%", "100.0%"])
    page.select_option("#product", index=0)
    page.fill("#search", "LOOSE")
    expect(page.locator("#topics tbody th")).to_have_text(["lid"])
    assert page.locator("svg").count() == 0
    page.set_viewport_size({"width": 360, "height": 700})
    page.wait_for_function("() => document.documentElement.scrollWidth <= 360")


def test_a_sample_says_so_and_reaches_every_figure(extracted, tmp_path, page, monkeypatch):
    monkeypatch.setattr(evidence, "MAX_SENTENCES", 4)
    paote("report", extracted, "-o", tmp_path / "out.html")
    page.goto((tmp_path / "out.html").as_uri())
    notes = ["A sample: 1 of 30 reviews.", "A sample: 1 of 10 reviews.", "1 review.", "1 review."]
    for number, note in enumerate(notes):
        page.locator(".ranking button").nth(number).click()
        expect(page.locator("#evidence .hint")).to_contain_text(note)
        page.keyboard.press("Escape")


def test_raw_reviews_and_a_model_without_polarity(exports, tmp_path, page):
    (tmp_path / "raw.csv").write_text("Name;Review\nAnn;Good grip.\nBo;Good grip. Weak motor.\n")
    (tmp_path / "topics.toml").write_text('hide = ["motor"]\n[topics]\nHandle = ["grip"]\n')
    options = "--model", exports("spanmlt"), "--topics", tmp_path / "topics.toml"
    paote("report", tmp_path / "raw.csv", "-o", tmp_path / "out.html", *options)
    page.goto((tmp_path / "out.html").as_uri())
    expect(page.locator(".note")).to_contain_text("trained without polarity")
    expect(page.locator(".ranking button")).to_have_text(["Handlegood2"])
    expect(page.locator("#product")).to_be_hidden()


def test_several_products_can_be_chosen(extracted):
    report = report_on(extracted, "--product", "jar", "--product", "Lamp")
    assert report["title"] == "What reviews say: jar, Lamp"
    assert {name: own["reviews"] for name, own in report["products"].items()} == {
        "Lamp": 31,
        "Jar": 10,
    }
    assert report_on(extracted, "--product", "Jar")["reviews"] == 10
    with pytest.raises(SystemExit, match=r"no review of 'Jug'\. The products include .*'Jar'"):
        report_on(extracted, "--product", "Jug", "--product", "Lamp")


def test_the_function_does_the_whole_job(extracted, tmp_path):
    summary = write_report(
        [str(extracted)], str(tmp_path / "jar.json"), products=["Jar"], title="J"
    )
    assert (summary.reviews, summary.left_out) == (10, {"error_rows": 1})
    report = json.loads(summary.output.read_text())
    assert report == report_on(extracted, "--product", "Jar", "--title", "J")


def test_requests_are_counted_and_listed_with_their_sentences(tmp_path, page):
    timer = review(
        "Fine. Please add a timer. Thanks.", ("timer", "Please add", "neutral"), request=True
    )
    rows = [
        review("The timer is loud.", ("timer", "loud", "negative")),
        review("Wish it were lighter.", (None, "Wish it were lighter", "negative"), request=True),
        review("Needs timers!", ("timers", "Needs", "negative"), request=True, score=0.99),
        *[timer] * 2,
    ]
    path = write_rows(tmp_path / "in.jsonl", rows)
    assert [(r["name"], r["reviews"], r["sentences"]) for r in report_on(path)["requests"]] == [
        ("timer", 3, ["Needs timers!", "Please add a timer."]),
        ("(no aspect)", 1, ["Wish it were lighter."]),
    ]

    paote("report", path, "-o", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        first = next(csv.DictReader(file))
    assert [first[column] for column in ("topic", "reviews", "requests", "request_sentences")] == [
        *("timer", "4", "3", "Needs timers! | Please add a timer.")
    ]

    paote("report", path, "-o", tmp_path / "out.html")
    page.goto((tmp_path / "out.html").as_uri())
    requests = page.locator(".ranking.request button")
    expect(requests).to_have_text(
        ["timerplease add, needs3", "Requests without an aspectwish it were lighter1"]
    )
    requests.first.click()
    expect(page.locator("#evidence-title")).to_have_text("timer · requests")
    marked = page.locator("#evidence mark.opinion").all_text_contents()
    assert sorted(marked) == ["Needs", "Please add", "Please add"]


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        (
            "Hello. Dr. Roy says the lid is loose at 2 oz. or more! Bye.",
            "Dr. Roy says the lid is loose at 2 oz. or more!",
        ),
        ("Cheap.The lid is loose.Avoid", "The lid is loose."),
        ("Hi there. " * 30 + "A loose lid. " + "Bye now. " * 30, "A loose lid."),
        ("Cheap<br>the lid &amp; cap are loose<br>Avoid", "the lid & cap are loose"),
        ("- Cheap\n- Loose hinge, loose lid\n- Small", "- Loose hinge, loose lid"),
        ("It came. I found that the\nlid was loose. Bye.", "I found that the lid was loose."),
        (
            "so " * 60 + "loose lid" + " ok" * 60,
            "..." + "so " * 33 + "loose lid" + " ok" * 33 + "...",
        ),
    ],
)
def test_a_quote_is_the_sentence_that_the_model_read(text, quote, tmp_path):
    rows = [review(text, ("lid", "loose", "negative"), request=True)]
    assert report_on(write_rows(tmp_path / "in.jsonl", rows))["requests"][0]["sentences"] == [quote]
