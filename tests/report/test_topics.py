from collections import Counter

import pytest

from paote_allennlp.errors import DataError
from paote_allennlp.report.fields import periods_of, rating_of
from paote_allennlp.report.topics import TopicEdits, group, wording


def topics(*aspects, **edits):
    named = group(Counter(map(wording, aspects)), TopicEdits(**edits))
    return [named.get(wording(aspect)) for aspect in aspects]


@pytest.mark.parametrize(
    "aspects",
    [
        ("Batteries", "batteries", "battery", "the battery  life"),
        ("sound", "sound", "Sound quality", "quality of the sound"),
        ("touch pad", "touch pad", "touchpad", "touch-pads"),
        ("colour", "colour", "colors"),
        ("dish", "dish", "dishes"),
        ("knife", "knife", "knives"),
        ("works", "works", "worked", "work", "working"),
        ("price", "price", "priced", "pricing"),
    ],
)
def test_one_topic_has_its_commonest_name(aspects):
    assert {*topics(*aspects)} == {aspects[0].lower()}


@pytest.mark.parametrize(
    "aspects",
    [
        ("glass", "glasses"),
        ("can", "canes"),
        ("shelf", "shelf life"),
        ("battery", "battery cover"),
        ("top", "top quality"),
        ("left speaker", "right speaker"),
    ],
)
def test_different_things_stay_apart(aspects):
    assert topics(*aspects) == [*aspects]


def test_a_pronoun_is_no_topic():
    assert topics("It", "this one", "Everything") == ["", "", ""]


def test_a_user_can_merge_split_rename_and_hide():
    aspects = "battery", "battery", "batteries", "battery life", "charger", "item", "items"
    edits = {"Power": ["Battery", "charger"], "Runtime": ["battery life"]}
    assert topics(*aspects, topics=edits, hide=["item"]) == [
        *("Power", "Power", "Power", "Runtime", "Power", None, None)
    ]
    with pytest.raises(DataError, match="'lid' is in two topics"):
        topics("lid", topics={"A": ["lid"], "B": ["Lid"]})


@pytest.mark.parametrize(
    "written",
    [
        ("2024-03-25", "2024-04-02T10:00:00Z"),
        ("25/03/2024", "02/04/2024"),
        ("3/25/24", "4/2/24 10:00"),
        ("25.03.2024", "2024/04/02"),
        ("25 Mar 2024", "April 2, 2024"),
        ("45376", "45384.5"),
    ],
)
def test_dates_in_any_spelling(written):
    days = periods_of([*written, "soon", "March 3", "0"], None)
    assert days == dict(zip(written, ("2024-03-25", "2024-04-02"), strict=True))


def test_an_ambiguous_date_is_not_guessed():
    with pytest.raises(DataError, match="is '01/02/2024' day first or month first"):
        periods_of(["01/02/2024"], None)
    assert periods_of(["01/02/2024"], True) == {"01/02/2024": "2024-02-01"}


def test_ratings():
    written = [4, "4,0", "4/5", "4.0 out of 5 stars", "Like", None, True]
    assert [*map(rating_of, written)] == [4, 4, 4, 4, None, None, None]
