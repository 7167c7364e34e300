from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paote_allennlp.records import Review
from paote_allennlp.text.cleaning import clean
from paote_allennlp.text.segmenter import Segmenter
from tests.strategies import messy_text

SEGMENTER = Segmenter()


def forms(text):
    sentences = SEGMENTER.sentences(Review(text))
    return " | ".join(" ".join(word.form for word in words) for words in sentences)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("The 12 oz. bottle is leaky.", "The 12 oz. bottle is leaky ."),
        ("THE 12 OZ. BOTTLE IS LEAKY.", "The 12 oz. bottle is leaky ."),
        ("food good.service slow", "Food good . | Service slow"),
        ("It isn’t “new”, i’d say", "It is n't \" new \" , I 'd say"),
        ("GREAT built-in GPS,$5.99 at shop.com", "Great built-in GPS , $5.99 at shop.com"),
        ("Nice colour&hellip;<br />bad stitching", "Nice colour ... | Bad stitching"),
        ('Don&#39;t<a href="x">buy</a>&lt;br&gt;R&D &amp;amp; x', "Do n't buy | R&D & x"),
        ("Price <b is low, a > b", "Price < b is low , a > b"),
        ("Flim\u00adsy\u200b lid❤\ufe0fok cafe\u0301", "Flimsy lid ❤ | Ok café"),
        ("-Food- good, e-mail at -5", "- Food - good , e-mail at -5"),
        ("Cut off \ud83d", "Cut off"),
        ("\u200b \ufe0f\n<p></p>&nbsp;", ""),
    ],
    ids=ascii,
)
def test_words_and_sentences(text, expected):
    assert forms(text) == expected


@pytest.mark.parametrize("space", ["  ", "\t", "\u00a0", "\r\n", "\u2003", "&nbsp;"])
def test_all_white_space_is_one_space(space):
    assert forms(f"Good{space}grip.{space}Weak motor.") == "Good grip . | Weak motor ."


def test_offsets_span_what_was_cleaned_away():
    text = "İ👍🏽 <b>flim\u00adsy</b> don&#39;t"
    (words,) = SEGMENTER.sentences(Review(text))
    assert [text[word.start : word.end] for word in words[-3:]] == ["flim\u00adsy", "do", "n&#39;t"]


def test_given_words_are_kept_as_one_sentence():
    review = Review("Ok . \u200b it's", tokens=("Ok", ".", "\u200b", "it's"), is_one_sentence=True)
    assert SEGMENTER.sentences(review) == [[("Ok", 0, 2), (".", 3, 4), ("it's", 7, 11)]]


@given(messy_text)
def test_words_are_in_order_and_are_their_own_text(text):
    words = [word for sentence in SEGMENTER.sentences(Review(text)) for word in sentence]
    assert all(0 <= word.start < word.end <= len(text) for word in words)
    assert all(a.start <= b.start and a.end <= b.end for a, b in pairwise(words))
    for word in words:
        assert word.form.strip()
        assert word.form.casefold() in clean(text[word.start : word.end]).text.casefold()


@given(st.text("ab1 .,!'-\n(", max_size=60))
def test_no_character_is_lost(text):
    words = [word for sentence in SEGMENTER.sentences(Review(text)) for word in sentence]
    assert "".join(text[word.start : word.end] for word in words) == "".join(text.split())
