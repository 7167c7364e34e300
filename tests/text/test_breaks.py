import pytest

from paote_allennlp.records import Review
from paote_allennlp.text.language import language_of
from paote_allennlp.text.segmenter import Segmenter
from paote_allennlp.text.windows import Splitter

SEGMENTER = Segmenter()
WRAPPED = (
    "The first week with it went by without any trouble, so the\n"
    "second one came as a shock: after one update the whole new\n"
    "Android menu froze whenever the phone rang."
)


def sentences(text, **fields):
    found = SEGMENTER.sentences(Review(text, **fields))
    return [text[words[0].start : words[-1].end] for words in found]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\u2028", " \n "])
@pytest.mark.parametrize(
    "lines",
    [
        ["Warm bread", "Surly waiter", "Pretty garden"],
        ["warm bread", "surly waiter", "pretty garden"],
        ["WARM BREAD", "SURLY WAITER"],
        ["Keys: firm", "Hinge: loose"],
        ["Pros:", "- firm keys", "* long cable", "Cons:", "the price."],
        ["1) firm keys", "2) loose hinge."],
        ["Fine kettle", "The lid sticks, though."],
    ],
)
def test_each_line_is_a_sentence(lines, line_end):
    assert sentences(line_end.join(lines)) == lines


@pytest.mark.parametrize(
    "text",
    [
        "The oven heats up fast, but the handle on the\nlower door is loose.",
        "the handle on the\nlower door\nis loose",
        "I ordered it from\nLisbon in May.",
        "Quick to heat,\neasy to clean",
        WRAPPED,
        "I ❤️ this lamp",
        "I really ❤️ this lamp",
        "The big pizza 🍕 was cold",
        "Great 👍 ambience",
        "Their Acme™ brush is stiff",
    ],
)
def test_wrapping_and_an_emoji_within_a_point_end_no_sentence(text):
    assert sentences(text) == [text]


@pytest.mark.parametrize(
    "parts, gap",
    [
        (["Keys firm 👍", "hinge loose 👎"], " "),
        (["Keys firm 👍🏽👍🏽", "hinge loose"], ""),
        (["• firm keys", "• loose hinge"], " "),
        (["the title of a review that is itself long enough to wrap", "the body."], "\n\n"),
    ],
)
def test_an_emoji_a_bullet_or_a_blank_line_between_points_ends_a_sentence(parts, gap):
    assert sentences(gap.join(parts)) == parts


def test_given_tokens_are_split_as_their_text_unless_a_benchmark_gives_them():
    tokens = ("Firm", "keys", ".", "It", "is", "n't", "loud", "!", "Good")
    text = " ".join(tokens)
    assert sentences(text, tokens=tokens) == ["Firm keys .", "It is n't loud !", "Good"]
    assert sentences(text, tokens=tokens) == sentences(text)
    assert sentences(text, tokens=tokens, is_one_sentence=True) == [text]


def test_a_very_long_line_has_the_sentences_of_its_parts():
    parts = ["It holds approx. 12 oz. of lemonade.", "The lid is splendid!"] * 600
    assert sentences(" ".join(parts)) == parts


def windows(text, context_pieces):
    splitter = Splitter(SEGMENTER, lambda _: 1, 128, context_pieces=context_pieces)
    return [" ".join(window.forms) for window in splitter(Review(text))]


def test_neighbours_share_a_window_and_a_heading_stays_with_what_it_heads():
    text = "Firm keys\nLong cable!\nCons:\nthe price"
    assert windows(text, 64) == ["Firm keys . Long cable ! Cons : The price ."]
    assert windows(text, 8) == ["Firm keys . Long cable !", "Cons : The price ."]
    assert windows(text, 0) == ["Firm keys", "Long cable !", "Cons :", "The price"]


@pytest.mark.parametrize(
    "text, language",
    [
        ("[[VIDEOID:9e8d7c6b5a4f30211203f4a5b6c7d8e9]] Firm keys.", "en"),
        ("The spaghetti alla puttanesca and zabaione were superb", "en"),
        ("Loved the coq au vin et pommes dauphinoises", "en"),
        ("ｆｉｒｍ　ｋｅｙｓ", "en"),
        ("(Translated by Google) Warm bread (Original) Тёплый хлеб и вкусный суп", "en"),
        ("Тёплый хлеб и вкусный суп (Translated by Google) Warm bread", "en"),
        ("🌸" * 20 + " soft wool " + "🌸" * 20, "en"),
        ("<p>&nbsp;</p>" * 40 + "Das Zimmer war sauber, aber das Frühstück war kalt.", "de"),
        ("Het hotel was schoon en de kamer is groot, maar het ontbijt was koud.", "nl"),
        ("No me gusta nada, la batería no dura ni un día.", "es"),
        ("Тёплый хлеб и вкусный суп", "ru"),
    ],
)
def test_the_language_is_judged_on_clean_words(text, language):
    forms = [word.form for words in SEGMENTER.sentences(Review(text)) for word in words]
    assert language_of(forms) == language
