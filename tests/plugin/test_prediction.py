"""Overfitted fixtures, reloaded from their archives."""

import json
import shutil

import pytest
import torch
from allennlp.predictors import Predictor
from hypothesis import given, settings

from paote_allennlp import Extractor
from paote_allennlp.cli.main import main as paote
from paote_allennlp.corpora import datasets
from paote_allennlp.evaluation.scoring import links
from tests.helpers import (
    REVIEWS,
    allennlp,
    allennlp_here,
    labelled,
    read_rows,
    words_of,
    write_rows,
)
from tests.strategies import messy_text

GOLD = datasets.load(str(REVIEWS))


def test_the_reloaded_model_gives_the_gold_labels(extractor):
    for gold, found in zip(GOLD, extractor.extract([r.text for r in GOLD]), strict=True):
        assert (found.aspects, found.opinions) == (gold.aspects, gold.opinions)
        assert links(found) == links(gold)
        assert all(0.5 < pair.score <= 1 for pair in found.pairs)


@pytest.mark.parametrize(
    "messy, tidy",
    [
        *[
            (f"Good grip.{s}Weak motor.", "Good grip. Weak motor.")
            for s in ("  ", "\t", "\u00a0", "\r\n")
        ],
        ("THE 12 OZ. BOTTLE IS LEAKY.", "The 12 oz. bottle is leaky."),
        ("food good.service slow", "Food good. Service slow"),
        ("The \u200bzipper\ufe0f is flimsy\u00ad.", "The zipper is flimsy."),
        (
            "We drove to the cabin on Friday. " * 120 + "The zipper is flimsy.",
            "The zipper is flimsy.",
        ),
    ],
    ids=lambda text: ascii(text[:24]),
)
def test_messy_text_gives_the_pairs_of_the_tidy_one(extractor, messy, tidy):
    found, expected = (str(words_of(review)).lower() for review in extractor.extract([messy, tidy]))
    assert found == expected != "[]"


def test_odd_texts_get_a_row_each(extractor):
    texts = ["!", "", "   ", None, "\u200b"]
    reviews = extractor.extract(texts) + [extractor.extract([text])[0] for text in texts]
    assert [(r.aspects, r.opinions, r.pairs) for r in reviews] == [((), (), ())] * 10
    texts = ["Meh", "[SEP] [PAD] </s>", "a" * 6000, "flimsy stand " * 400]
    assert [review.text for review in extractor.extract(texts)] == texts


def test_a_review_has_the_same_pairs_alone_and_in_a_batch(extractor):
    texts = [review.text for review in GOLD] + ["loud zipper and cold fan " * n for n in (1, 4, 30)]
    for text, together in zip(texts, extractor.extract(texts), strict=True):
        (alone,) = extractor.extract(text)
        assert links(alone) == links(together)
        scores = [pair.score for pair in together.pairs]
        assert [pair.score for pair in alone.pairs] == pytest.approx(scores, abs=2e-3)


@settings(max_examples=40)
@given(text=messy_text)
def test_every_term_is_visible_and_in_its_place(extractor, text):
    (review,) = extractor.extract(text)
    for term in review.aspects + review.opinions:
        assert text[term.start : term.end] == term.text
        assert any(map(str.isalnum, term.text))
    assert all(p.aspect in review.aspects and p.opinion in review.opinions for p in review.pairs)


@pytest.mark.parametrize("name", ["spanmlt", "tsmsa", "mt_tsmsa"])
def test_every_model_answers_given_aspects(archives, name):
    predictor = Predictor.from_path(archives(name))
    text = "Crisp screen, flimsy stand, loud fan."
    row = predictor.predict_json({"text": text, "aspects": ["stand"]})
    assert 0.5 < row["pairs"][0].pop("score") <= 1
    assert row == labelled(text, ("stand", "flimsy")).to_json()
    assert predictor.predict_json({"text": text, "aspects": []})["pairs"] == []
    assert predictor.predict_json({"text": text, "aspects": [text]})["aspects"][0]["end"] == 37


def test_tsmsa_says_that_it_needs_aspects(archives):
    with pytest.raises(ValueError, match='add "aspects"'):
        Extractor.load(archives("tsmsa")).extract("Good grip.")


def test_many_aspects_stay_under_the_token_budget(extractor):
    sizes = []
    transformer = extractor.backend.model.word_encoder.embedder.token_embedder_words.transformer
    with transformer.embeddings.register_forward_hook(
        lambda _, __, out: sizes.append(out[..., 0].numel())
    ):
        text = "".join(f"Crisp screen, flimsy stand, loud fan {number}. " for number in range(300))
        (review,) = extractor.extract(text)
    assert len(review.aspects) > 600
    assert max(sizes) <= 2048


def test_predict_from_another_folder_with_bad_rows(archives, tmp_path):
    shutil.copy(archives("spanmlt"), tmp_path)
    (tmp_path / "in.jsonl").write_bytes(
        b'\xef\xbb\xbf{"id": 1, "reviewText": "The zipper is flimsy.", "reviewerName": "x"}\r\n'
        b'\n{"text": \n{"text": "caf\xe9"}\n{"text": null, "rating": NaN}\n{"text": "\\ud83d"}'
    )
    done = allennlp(
        *("predict", "model.tar.gz", "in.jsonl", "--output-file", "out.jsonl"),
        cwd=tmp_path,
        status=1,
        HF_HOME=str(tmp_path / "empty"),
    )
    first, *others = read_rows(tmp_path / "out.jsonl")
    assert 0.5 < first["pairs"][0].pop("score") <= 1
    assert first == {"id": 1} | labelled("The zipper is flimsy.", ("zipper", "flimsy")).to_json()
    assert others == [
        {"line": 3, "error": "not valid JSON: Expecting value (character 10)"},
        {"line": 4, "error": "the line is not UTF-8 text; save the file as UTF-8"},
        {"text": "", "rating": None, "aspects": [], "opinions": [], "pairs": []},
        {"text": "\ud83d", "aspects": [], "opinions": [], "pairs": []},
    ]
    assert "3 of 5 rows done. 2 could not be read" in done.stderr


def test_predict_in_a_pipe(archives):
    done = allennlp(
        *("predict", archives("spanmlt"), "-", "--include-package", "paote_allennlp"),
        *("--predictor-args", '{"keep": ["shop"]}'),
        stdin='{"text": "Good grip.", "shop": 3}\n',
    )
    row = json.loads(done.stdout)
    assert (row["shop"], row["pairs"][0]["aspect"]["text"]) == (3, "grip")


def test_a_full_disk_gets_a_message(archives):
    with pytest.raises(SystemExit, match="No space left on device"):
        allennlp_here("predict", archives("spanmlt"), REVIEWS, "--output-file", "/dev/full")


@pytest.mark.parametrize("command", ["predict", "evaluate"])
def test_the_input_is_never_overwritten(archives, tmp_path, command):
    source = shutil.copy(REVIEWS, tmp_path)
    with pytest.raises(SystemExit, match="is also an input"):
        allennlp_here(
            command, archives("spanmlt"), source, "--output-file", f"{tmp_path}/./dev.jsonl"
        )
    assert read_rows(tmp_path / "dev.jsonl") == read_rows(REVIEWS)


def test_evaluate_equals_scoring_the_predictions(archive, tmp_path, capsys):
    unseen = [
        labelled("Loud zipper. The fan is cold.", ("zipper", "Loud"), ("fan", "cold")),
        labelled("Good grip. Weak motor. Broke.", ("grip", "Weak"), (None, "Broke")),
        labelled("the zipper is flimsy and " * 60, ("zipper", "flimsy")),
    ]
    gold = write_rows(tmp_path / "gold.jsonl", [review.to_json() for review in GOLD + unseen])
    allennlp_here("evaluate", archive, gold, "--output-file", tmp_path / "figures.json")
    evaluated = json.loads((tmp_path / "figures.json").read_text())
    assert 0 < evaluated["pair_f1"] < 1 and torch.tensor(evaluated["loss"]).isfinite()

    # A gold file as plain input gives its aspects, which asks for TOWE.
    for flags, tasks in {
        ("--use-dataset-reader",): ["aspect", "opinion", "pair"],
        (): ["towe"],
    }.items():
        allennlp_here("predict", archive, gold, "--output-file", tmp_path / "out.jsonl", *flags)
        capsys.readouterr()
        paote(["score", str(gold), str(tmp_path / "out.jsonl"), "--json"])
        scored = json.loads(capsys.readouterr().out)["tasks"]
        for task in tasks:
            for measure in ("precision", "recall", "f1"):
                assert scored[task][measure] == evaluated[f"{task}_{measure}"]
