import json

import pytest

from paote_allennlp.corpora import datasets
from paote_allennlp.errors import DataError
from tests.helpers import words_of


def quads(path):
    return [
        [
            (*(s and (s.text, s.start) for s in (p.aspect, p.opinion)), p.polarity, p.category)
            for p in review.pairs
        ]
        for review in datasets.load(str(path))
    ]


def test_string_quads_are_located_nearest_each_other_and_widened_to_words(tmp_path, caplog):
    (path := tmp_path / "quads.txt").write_text(
        "We came on Monday .####[]\n" * 12
        + "Good soup , but the other soup is cold .####[['soup', 'food', 'negative', 'cold']]\n"
        + "The soup is n't hot####[['sou', 'food', 'negative', \"isn't hot\", 'direct']]\n"
        + "Never again####[['NULL', 'general', 'negative', 'awful']]\n"
    )
    assert quads(path)[11:] == [
        [],
        [(("soup", 26), ("cold", 34), "negative", "food")],
        [(("soup", 4), ("is n't hot", 9), "negative", "food")],
        [(None, None, "negative", "general")],
    ]
    assert "1 terms are not in their text, and are read as implicit: line 15" in caplog.text


def test_a_short_string_quad_is_named_by_its_line(tmp_path):
    (path := tmp_path / "quads.txt").write_text("Cold soup####[['soup', 'negative']]\n")
    with pytest.raises(DataError, match=r"line 1: a line must be text####\[\[aspect"):
        datasets.load(str(path))


def test_memd_counts_in_words(tmp_path):
    quad = {
        "aspect": {"from": -1, "to": -1, "term": ["NULL"]},
        "opinion": {"from": 2, "to": 4, "term": ["too", "long"]},
        "category": "Book#Length",
        "sentiment": "NEG",
    }
    rows = [{"raw_words": "It is too long .", "task": "ACOS", "quadruples": [quad]}]
    (path := tmp_path / "books.json").write_text(json.dumps(rows, indent=2))
    assert quads(path) == [[(None, ("too long", 6), "negative", "Book#Length")]]


@pytest.mark.parametrize(
    "name, count",
    [
        ("oats/courses", 899),
        ("fsqp", 2143),
        ("shoes", 125),
        ("memd/clothing", 466),
        ("czech", 752),
        ("polish/hotels", 590),
        ("portuguese", 763),
    ],
)
def test_the_public_test_splits_have_all_their_rows(benchmarks, name, count):
    assert len(datasets.load(name)) == count


def test_the_polish_and_portuguese_layouts(tmp_path):
    (polish := tmp_path / "pl.txt").write_text(
        "Łóżko twarde #### #### ####[([0], [1], 'NEG')]\n", "utf-8"
    )
    quad = {
        "category": "structure",
        "aspect": {"term": "Cama", "location": [0, 4]},
        "sentiment": {"term": "dura", "location": [5, 9]},
        "polarity": "NEG",
    }
    reviews = {"ex_0001": {"text": "Cama dura.", "annotations": [quad]}}
    (portuguese := tmp_path / "pt.json").write_text(json.dumps(reviews, indent=4))
    found = [review for path in (polish, portuguese) for review in datasets.load(str(path))]
    assert [(r.text, words_of(r), r.pairs[0].polarity) for r in found] == [
        ("Łóżko twarde", [("Łóżko", "twarde")], "negative"),
        ("Cama dura.", [("Cama", "dura")], "negative"),
    ]


def test_a_benchmark_without_splits_is_never_trained_on():
    with pytest.raises(DataError, match="portuguese has no train file"):
        datasets.load("portuguese:train")
