import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paote_allennlp.records import Review
from paote_allennlp.text.english_words import RULES, english_words
from paote_allennlp.text.segmenter import Segmenter
from paote_allennlp.text.spacy_words import SpacyWords
from scripts.english_rules import rules

SPACY = SpacyWords("en")
PARTS = (
    "a m e.g i'm can't don t s ' \" . . , : ; ) ( - -- ... ! ? 8 3 10 km am p $ % < > = / _ ^ o d "
    "good www. http:// é 🙂 ° * & w oz"
)


@settings(max_examples=1500)
@given(st.lists(st.sampled_from([*PARTS.split(), *" " * 8, "  ", "\n"]), max_size=14).map("".join))
def test_the_stored_rules_give_spacys_words(passage):
    assert english_words(passage) == SPACY(passage)


def test_the_stored_rules_are_spacys():
    assert rules() == RULES


def sentences(text, cut=None):
    found = Segmenter("mul", cut).sentences(Review(text))
    return [[text[word.start : word.end] for word in words] for words in found]


@pytest.mark.parametrize(
    "text, expected",
    [
        (
            "L'écran, top.Prix: 3,50 €",
            [["L", "'", "écran", ",", "top", "."], ["Prix", ":", "3,50", "€"]],
        ),
        ("WLAN-Router langsam... naja", [["WLAN-Router", "langsam", "...", "naja"]]),
        ("很好！USB口松了。", [["很", "好", "！"], ["USB", "口", "松", "了", "。"]]),
        ("か\u3099っ<br>かり", [["か\u3099", "っ"], ["か", "り"]]),
    ],
)
def test_one_rule_serves_many_languages(text, expected):
    assert sentences(text) == expected


def test_an_unspaced_run_is_cut_where_its_pieces_end_and_keeps_its_offsets():
    def in_twos(run):
        return range(0, len(run), 2)

    assert sentences("🙂房间\u200b很干净 ok", in_twos) == [["🙂", "房间", "很干", "净", "ok"]]
