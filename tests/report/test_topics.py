from collections import Counter

import pytest

from paote_allennlp.errors import DataError
from paote_allennlp.report.edits import TopicEdits
from paote_allennlp.report.topics import group, wording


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
        ("lens", "lens", "lenses"),
        ("hoodie", "hoodie", "hoodies"),
        ("foot", "foot", "feet"),
        ("book shelf", "book shelf", "bookshelves"),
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
        ("medium", "media"),
        ("io", "ios"),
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
