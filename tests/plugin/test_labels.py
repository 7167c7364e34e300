"""Polarity, categories and implicit terms, switched on by the data."""

import json
from dataclasses import replace

import pytest

from paote_allennlp import Extractor
from paote_allennlp.cli.main import main as paote
from paote_allennlp.records import Pair, Review
from tests.helpers import span, train, write_rows

pytestmark = pytest.mark.slow

QUADS = {
    "Crisp screen, flimsy stand.": [
        ("screen", "Crisp", "positive", "DISPLAY"),
        ("stand", "flimsy", "negative", "BUILD"),
    ],
    "The soup is cold.": [("soup", "cold", "neutral", "FOOD")],
    "It is leaky.": [(None, "leaky", "negative", "BUILD")],
    "The zipper came in a box.": [("zipper", None, "neutral", "SHIPPING")],
    "We drove.": [(None, None, "negative", "SHIPPING")],
    "On Friday.": [],
}


def pairs_of(text):
    return tuple(
        Pair(a and span(text, a), o and span(text, o), *labels) for a, o, *labels in QUADS[text]
    )


@pytest.fixture(autouse=True)
def dataset(tmp_path, monkeypatch):
    rows = [Review(text, pairs=pairs_of(text)).to_json() for text in QUADS]
    partly = Review(
        "Good grip", pairs=(Pair(span("Good grip", "grip"), span("Good grip", "Good")),)
    )
    write_rows(tmp_path / "train.jsonl", [*rows, partly.to_json()])
    write_rows(tmp_path / "dev.jsonl", rows)
    monkeypatch.setenv("PAOTE_DATASET", str(tmp_path))


def unscored(review):
    return tuple(replace(pair, score=None) for pair in review.pairs)


def test_spanmlt_learns_quads_with_either_side_implicit(tmp_path, capsys):
    metrics = train(tmp_path, "spanmlt")
    assert metrics["best_validation_triplet_f1"] == metrics["best_validation_quad_f1"] == 1
    extractor = Extractor.load(tmp_path / "run/model.tar.gz")
    reviews = extractor.extract([*QUADS])
    assert [unscored(review) for review in reviews] == [pairs_of(text) for text in QUADS]
    assert extractor.extract("!")[0].pairs == ()

    predicted = write_rows(tmp_path / "out.jsonl", [review.to_json() for review in reviews])
    capsys.readouterr()
    paote(["score", str(tmp_path / "dev.jsonl"), str(predicted), "--overlap", "--json"])
    report = json.loads(capsys.readouterr().out)
    assert [report["tasks"][task]["f1"] for task in ("triplet", "quad", "overlap")] == [1, 1, 1]
    assert report["words_per_term"] == {"gold": 1, "predicted": 1}


def test_mt_tsmsa_learns_the_labels_of_stated_pairs(tmp_path):
    assert train(tmp_path, "mt_tsmsa")["best_validation_quad_recall"] == 0.5
    for review in Extractor.load(tmp_path / "run/model.tar.gz").extract([*QUADS]):
        assert unscored(review) == tuple(p for p in pairs_of(review.text) if p.aspect and p.opinion)
    log = (tmp_path / "run/out.log").read_text()
    assert "3 pairs with an implicit side count as misses: line 3: 'leaky'" in log


def test_requests_are_learnt_where_the_data_marks_any(tmp_path):
    wish, plain = (
        Review(text, pairs=pairs_of(text)) for text in ("It is leaky.", "The soup is cold.")
    )
    wish = replace(wish, pairs=(replace(wish.pairs[0], request=True),))
    for split in ("train", "dev"):
        write_rows(tmp_path / f"{split}.jsonl", [wish.to_json(), plain.to_json()])
    train(tmp_path, "spanmlt", "{trainer+: {validation_metric: '-loss'}}")
    found = Extractor.load(tmp_path / "run/model.tar.gz").extract([wish.text, plain.text])
    assert [unscored(review) for review in found] == [wish.pairs, plain.pairs]
    assert ["request" in review.to_json()["pairs"][0] for review in found] == [True, False]


def test_soft_labels_teach_their_scores(tmp_path):
    text = "The soup is very cold."
    chances = {"cold": 0.6, "very cold": 0.3}
    pairs = (Pair(span(text, "soup"), span(text, o), score=p) for o, p in chances.items())
    row = Review(text, pairs=tuple(pairs)).to_json()
    for split in ("train", "dev"):
        write_rows(tmp_path / f"{split}.jsonl", [row])
    changes = """{epochs: 120, dataset_reader+: {soft_labels: true},
        model+: {threshold: 0.1, dropout: 0}, trainer+: {validation_metric: '-loss'}}"""
    train(tmp_path, "spanmlt", changes)
    (found,) = Extractor.load(tmp_path / "run/model.tar.gz").candidates([Review(text)])
    assert {p.opinion.text: p.score for p in found.pairs} == pytest.approx(chances, abs=0.1)


def test_a_category_that_training_never_saw_is_a_miss(tmp_path):
    text = "The soup is cold."
    unseen = Review(text, pairs=(replace(pairs_of(text)[0], category="NEW"),))
    write_rows(tmp_path / "dev.jsonl", [unseen.to_json()])
    metrics = train(tmp_path, "spanmlt", "{trainer+: {validation_metric: ['+triplet_f1']}}")
    assert (metrics["validation_triplet_f1"], metrics["validation_quad_f1"]) == (1, 0)
