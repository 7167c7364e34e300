import pytest

from paote_allennlp.report.ratings import on_one_scale
from tests.helpers import write_rows
from tests.report.reviews import report_on, review


@pytest.mark.parametrize(
    "written",
    [
        *("4", "4,0", "4/5", "4.0 out of 5 stars", "Rated 4 out of 5", "4 of 5 bubbles", "4-star"),
        *("fourStar", "FOUR", "FOUR_STARS", "Four out of five", "★★★★☆", "⭐️⭐️⭐️⭐️"),
    ],
)
def test_a_rating_in_any_spelling(written):
    unreadable = ["Like", "", "True", "none", "often", "7/5", "3/0"]
    assert on_one_scale([written, *unreadable]) == ({written: 4}, False)


@pytest.mark.parametrize(
    ("written", "values", "is_mixed"),
    [
        (["8/10", "3/10", "9"], [8, 3, 9], False),
        (["87", "4"], [87, 4], False),
        (["three and a half stars", "6/10", "90%", "2/5"], [3.5, 3, 4.5, 2], True),
        (["9", "4", "3/5"], [4.5, 2, 3], True),
    ],
)
def test_one_scale_is_kept_and_several_become_five(written, values, is_mixed):
    assert on_one_scale(written) == (dict(zip(written, values, strict=True)), is_mixed)


def test_a_scraped_table_of_worded_ratings_and_dates(tmp_path):
    (tmp_path / "in.csv").write_text(
        "item,said,grade,where\n"
        'Jar,The lid came off in a week.,twoStar,"Reviewed in Ireland on May 7, 2023"\n'
        'Jug,It pours very well.,5.0 out of 5 stars,"Reviewed in Japan on 1 June 2023"\n'
        'Mug,The handle gets far too hot.,6/10,"Reviewed in Spain on June 9, 2023"\n'
    )
    columns = {"product": "item", "text": "said", "rating": "grade", "date": "where"}
    report = report_on(
        tmp_path / "in.csv", *(f"--{role}-column={name}" for role, name in columns.items())
    )
    assert {name: own["rating"] for name, own in report["products"].items()} == {
        "Jar": 2,
        "Jug": 5,
        "Mug": 3,
    }
    assert [*report["periods"]] == ["2023-05-07", "2023-06-01", "2023-06-09"]
    assert report["left_out"] == {}


@pytest.mark.parametrize(
    ("role", "good", "bad"), [("rating", 4, "Loved it"), ("date", "2024-05-01", "a month ago")]
)
def test_a_column_that_is_mostly_unreadable_is_an_error(role, good, bad, tmp_path):
    def file_of(*values):
        return write_rows(tmp_path / "in.jsonl", [review("Ok.", **{role: v}) for v in values])

    assert report_on(file_of(good, bad, "N/A", "N/A", None))["left_out"] == {f"{role}s": 3}
    path = file_of(good, bad, bad, None)
    with pytest.raises(SystemExit, match=f"2 of 3 {role}s cannot be read, such as '{bad}'"):
        report_on(path)
    report = report_on(path, "--without", f"{role}s")
    assert (report["reviews"], report["rating"], report["periods"]) == (4, None, {})
