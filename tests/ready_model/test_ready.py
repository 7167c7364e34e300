"""The bundled model, on the kinds of text that reviews really hold."""

import json

import pytest

from paote_allennlp import Extractor
from paote_allennlp.corpora import datasets
from paote_allennlp.extraction.manifest import READY
from ready_model.scoring import scores
from tests.helpers import FIXTURES, paote, read_rows, words_of, write_rows

KOREAN = "배송이 너무 느려요"


@pytest.fixture(scope="module")
def ready():
    return Extractor.load()


def said(review):
    signs = {"positive": "+", "negative": "-"}
    found = zip(words_of(review), review.pairs, strict=True)
    return "; ".join(f"{a} {signs[pair.polarity]} {o}" for (a, o), pair in found)


CASES = {
    "Crisp screen, flimsy stand, loud fan.": "screen + Crisp; stand - flimsy; fan - loud",
    "Lovely fabric, but the seams are not strong.": "fabric + Lovely; seams - not strong",
    "The left speaker is clear but the right speaker is muddy.": (
        "left speaker + clear; right speaker - muddy"
    ),
    **{
        f"Good grip.{s}Weak motor.": "grip + Good; motor - Weak"
        for s in ("  ", "\t", "\xa0", "\r\n")
    },
    "We drove to the cabin on Friday. " * 120 + "The zipper is flimsy.": "zipper - flimsy",
    "Nice colour&hellip;<br />bad stitching": "colour + Nice; stitching - bad",
    "The \u200bzipper is flim\xadsy. 👍🏽": "zipper - flim\xadsy",
    "The 12 oz. bottle is leaky.": "bottle - leaky",
    "THE 12 OZ. BOTTLE IS LEAKY.": "BOTTLE - LEAKY",
    "food good.service slow": "food + good; service - slow",
    "The soup wasn’t fresh.": "soup - wasn’t fresh",
    "I typed [SEP] and </s> and the screen is crisp.": "screen + crisp",
    "Broke in a week": "None - Broke in a week",
    "Dead on arrival": "None - Dead on arrival",
    "They charged me twice": "None - charged me twice",
    "My luggage never arrived": "luggage - never arrived",
    "The room was spotless": "room + spotless",
    "Great food\nTerrible service": "food + Great; service - Terrible",
    "My old blender was great. This one leaks.": "None - leaks",
    "Pros:\nthe price\nCons:\nthe price": "None + price; None - price",
    "Good price, fast delivery, nice colour, soft fabric, sturdy zip, deep pockets": (
        "price + Good; delivery + fast; colour + nice; fabric + soft; zip + sturdy; pockets + deep"
    ),
    **dict.fromkeys(["We drove to the cabin on Friday.", "!", "", " ", None, "a" * 6000], ""),
}


def test_each_case_alone_and_in_a_batch(ready):
    together = ready.extract([*CASES])
    assert [*map(said, together)] == [*CASES.values()]
    assert [ready.extract([text])[0] for text in CASES] == together


@pytest.mark.xfail(strict=True, reason="the model makes a pair of a plain arrival; see its card")
def test_a_plain_arrival_has_no_pair(ready):
    assert ready.extract("It arrived on Tuesday in a brown box.")[0].pairs == ()


def test_a_long_run_without_punctuation_is_read_to_its_end_once(ready):
    text = "the food was good and the service was slow " * 90
    (review,) = ready.extract(text)
    opinions = [pair.opinion for pair in review.pairs]
    assert len({(pair.aspect, pair.opinion) for pair in review.pairs}) == len(opinions)
    assert max(opinion.end for opinion in opinions) > len(text) - 50


def test_another_language_is_skipped_and_counted_everywhere(tmp_path, capsys):
    source = write_rows(tmp_path / "in.jsonl", [{"text": KOREAN}, {"text": "Good grip."}])
    paote("extract", source, "-o", tmp_path / "out.jsonl")
    assert "1 of 2 rows done. 1 were skipped" in capsys.readouterr().err
    skipped, done = read_rows(tmp_path / "out.jsonl")
    assert skipped["skipped"].startswith("the model does not read Korean; to make one that does")
    assert (skipped["language"], done["language"]) == ("ko", "en")
    assert (skipped["pairs"], len(done["pairs"]), "skipped" in done) == ([], 1, False)

    paote("extract", source, "-o", tmp_path / "out.csv")
    assert "does not read Korean" in (tmp_path / "out.csv").read_text()
    paote("extract", "--text", KOREAN)
    assert "does not read Korean" in capsys.readouterr().out
    for reviews in (source, tmp_path / "out.jsonl"):
        paote("report", reviews, "-o", tmp_path / "report.json")
        report = json.loads((tmp_path / "report.json").read_text())
        assert (report["reviews"], report["left_out"]) == (1, {"other_languages": 1})


def test_it_hears_complaints_in_text_that_it_never_trained_on(ready):
    figures = scores(ready, datasets.load(str(FIXTURES / "unseen_reviews.jsonl")))
    floors = {"complaints_heard": 80, "complaints_true": 85, "overlap": 72, "categories_right": 55}
    assert {name: figures[name] for name in floors if figures[name] < floors[name]} == {}


def test_it_names_the_theme_and_marks_a_request(ready):
    (review,) = ready.extract("The battery dies in an hour. Please add a dark mode.")
    assert [pair.request for pair in review.pairs] == [False, True]
    assert review.pairs[0].category == "battery"


def test_it_fits_its_limit():
    assert sum(file.stat().st_size for file in READY.rglob("*")) < 30e6
