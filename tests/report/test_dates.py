import pytest

from paote_allennlp.errors import DataError
from paote_allennlp.report.dates import days_of


def iso_days(written, order):
    return {text: day.isoformat() for text, day in days_of(written, order).items()}


@pytest.mark.parametrize(
    "written",
    [
        ("2024-03-25", "2024-04-02T10:00:00Z"),
        ("25/03/2024", "02/04/2024"),
        ("3/25/24", "4/2/24 10:00"),
        ("25.03.2024", "2024/04/02"),
        ("25 Mar 2024", "April 2, 2024"),
        ("45376", "45384.5"),
        ("Mon 25/03/2024", "Tuesday, 02/04/2024"),
        ("9:15 25/03/2024", "10:00 PM 02/04/2024"),
        (
            "Reviewed in the Marshall Islands on March 25, 2024",
            "Reviewed in India 🇮🇳 on 2 April 2024",
        ),
        ("Posted on 25-03-2024", "Date of experience: Apr 02, 2024"),
    ],
)
def test_dates_in_any_spelling(written):
    days = iso_days([*written, "soon", "March 3", "0", "2 weeks ago", "40/40/2024"], None)
    assert days == dict(zip(written, ("2024-03-25", "2024-04-02"), strict=True))


@pytest.mark.parametrize(
    ("written", "question", "answers"),
    [
        ("01/02/2024", "day first or month first", {"dmy": "2024-02-01", "mdy": "2024-01-02"}),
        ("Fri 05/04/2024", "day first or month first", {"dmy": "2024-04-05", "mdy": "2024-05-04"}),
        ("24-06-17", "day first or year first", {"dmy": "2017-06-24", "ymd": "2024-06-17"}),
        ("24.06.17", "day first or year first", {"dmy": "2017-06-24", "ymd": "2024-06-17"}),
        ("240617", "day first or year first", {"dmy": "2017-06-24", "ymd": "2024-06-17"}),
        ("11/12/13", "day first or month first or year first", {"mdy": "2013-11-12"}),
    ],
)
def test_an_ambiguous_date_is_not_guessed(written, question, answers):
    with pytest.raises(DataError, match=rf"is '{written}' {question}\? Give --dates dmy or"):
        iso_days([written], None)
    assert {order: iso_days([written], order)[written] for order in answers} == answers


def test_the_other_dates_of_a_file_settle_the_order():
    assert iso_days(["24/06/17", "3/07/17"], None)["24/06/17"] == "2017-06-24"
    assert iso_days(["24-06-17", "24-07-3"], None)["24-06-17"] == "2024-06-17"
    assert iso_days(["01.02.2024"], None) == {"01.02.2024": "2024-02-01"}


def test_dates_that_contradict_each_other_settle_nothing():
    with pytest.raises(DataError, match="is '01/02/2024' day first or month first"):
        iso_days(["25/03/2024", "03/26/2024", "01/02/2024"], None)
