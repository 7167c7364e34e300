from statistics import fmean

import pytest

from benchmarks.simulations import covered, rise_found
from tests.report.reviews import fault, numbered, report_of, said

LOGIN, PRICE = fault(None, "cannot log in", "login"), fault("price", "too high", "price")


@pytest.mark.parametrize("month", [4, 7, 11])
def test_a_planted_rise_is_dated(month):
    near = {f"2024-{own:02}" for own in range(month - 1, month + 2)}
    assert fmean(rise_found(seed, 1000, month).get("login") in near for seed in range(20)) >= 0.9


@pytest.mark.parametrize("mixed", [False, True])
def test_a_flat_file_seldom_gets_an_alert(mixed):
    assert fmean(bool(rise_found(seed, 1000, None, mixed)) for seed in range(60)) < 0.05


def test_intervals_cover_planted_effects_as_often_as_they_claim():
    assert 0.93 <= fmean(flag for seed in range(120) for flag in covered(seed, 400)) <= 0.99


def test_a_rise_gives_its_start_and_both_shares():
    rows = [
        said(*[LOGIN] * (n < (10 if month >= 7 else 1)), date=f"2024-{month:02}-{1 + n % 28:02}")
        for month in range(1, 13)
        for n in range(50)
    ]
    assert report_of(numbered([*rows, said(date="2099-01-01")]))["rises"][0]["since"] == "2024-07"
    report = report_of(numbered(rows))
    rise = {"since": "2024-07", "reviews": 60, "share": 0.2, "earlier_share": 0.02}
    assert report["rises"] == [
        {"name": "login", "theme": "login", "problem": "cannot log in", **rise}
    ]
    assert report["topics"][0]["rise"] == rise
    assert report["summary"][-1]["text"] == (
        "Complaints about login are in 20% of reviews since July 2024, up from 2.0%."
    )


def test_drivers_hold_the_others_fixed_and_rank_by_the_stars_to_win():
    ads, verdict = fault("ads", "too many", "ads"), fault(None, "awful", "overall")
    rows = [
        *[said(rating=5)] * 50,
        *[said(PRICE, rating=4)] * 40,
        *[said(LOGIN, verdict, rating=2)] * 5,
        *[said(LOGIN, ads, verdict, rating=2)] * 5,
    ]
    found = report_of(numbered(rows))["drivers"]
    assert [(d["name"], d["effect"], d["stars_lost"], d["is_clear"]) for d in found] == [
        ("price", 1, 0.4, True),
        ("login", 3, 0.3, True),
        ("ads", 0, 0, False),
    ]


@pytest.mark.parametrize(
    ("count", "fields", "drivers", "rises"),
    [
        (40, {}, "No review has a rating", "No review has a date"),
        (9, {"rating": 1, "date": "2024-01-01"}, "Too few reviews", "Too few reviews"),
        (40, {"rating": 1, "date": "2024-01-01"}, "the same rating", "the same date"),
    ],
)
def test_the_report_says_why_it_cannot_tell(count, fields, drivers, rises):
    notes = report_of([said(LOGIN, **fields)] * count)["notes"]
    assert drivers in notes["drivers"] and rises in notes["rises"]
