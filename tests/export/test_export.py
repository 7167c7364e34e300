import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from paote_allennlp import Extractor
from paote_allennlp.corpora import datasets
from paote_allennlp.errors import DataError
from paote_allennlp.evaluation.scoring import links
from paote_allennlp.export import folder as exporting
from paote_allennlp.extraction.extractor import BaseExtractor
from paote_allennlp.extraction.manifest import READY
from paote_allennlp.plugin.backend import load_export
from tests.helpers import REVIEWS, paote, train, words_of, write_rows
from tests.stored_models import RECORDS, edited_archive, unpacked

pytestmark = pytest.mark.slow

GOLD = datasets.load(str(REVIEWS))
ODD = ["Meh", "", "the zipper is flimsy and " * 60, "x" * 600, "Good [SEP] grip", "a b"]
ASKED = [{"text": review.text, "aspects": [a.text for a in review.aspects]} for review in GOLD]
LIKE_THE_READY_MODEL = """{epochs: 30, dataset_reader+: {context_pieces: 64}, model+: {
    sums_overlaps: true, span_extractor: {type: 'summed_endpoints', dim: 32},
    pruner: {type: 'likely_terms', min_chance: 0.025, min_spans: 3}}}"""


def scores(reviews):
    return [pair.score for review in reviews for pair in review.pairs]


@pytest.mark.parametrize("name", ["spanmlt", "mt_tsmsa"])
def test_int8_gives_the_gold_labels_alone_and_in_any_batch(exports, name):
    extractor = Extractor.load(exports(name))
    rows = [*(review.text for review in GOLD), *ASKED, *ODD]
    together = extractor.extract(rows)
    assert [links(review) for review in together[: 2 * len(GOLD)]] == [*map(links, GOLD)] * 2
    assert [extractor.extract([row])[0] for row in rows] == together


@pytest.mark.parametrize(
    "config, changes",
    [
        # Trained for longer, overlapping pairs tie at 1.0, and the last bit picks the winner.
        ("paper/spanmlt_bert", "{epochs: 30}"),
        ("spanmlt", "{model+: {span_extractor: {type: 'self_attentive'}}}"),
        ("spanmlt", LIKE_THE_READY_MODEL),
        ("mt_tsmsa", "{}"),
    ],
)
def test_fp32_equals_its_archive_on_any_length(tmp_path, monkeypatch, config, changes):
    monkeypatch.setenv("PAOTE_BF16", "0")
    train(tmp_path, config, changes)
    archive, folder = tmp_path / "run/model.tar.gz", tmp_path / "fast"
    paote("export", archive, "-o", folder, "--reviews", REVIEWS, "--fp32")
    rows = [*(review.text for review in GOLD), *ASKED, *ODD]
    expected, found = (Extractor.load(model).extract(rows) for model in (archive, folder))
    assert [*map(links, found)] == [*map(links, expected)]
    assert scores(found) == pytest.approx(scores(expected), abs=1e-3)


def test_many_categories_that_nearly_tie_do_not_stop_an_export(tmp_path, monkeypatch):
    rows = [
        replace(review, pairs=tuple(replace(p, category=f"c{number}") for p in review.pairs))
        for number, review in enumerate(GOLD[:1] * 110)
    ]
    monkeypatch.setenv("PAOTE_DATASET", str(tmp_path))
    for split, part in (("train", rows), ("dev", rows[:1])):
        write_rows(tmp_path / f"{split}.jsonl", [review.to_json() for review in part])
    train(tmp_path, "spanmlt", "{epochs: 3}")
    archive, folder = tmp_path / "run/model.tar.gz", tmp_path / "fast"
    paote("export", archive, "-o", folder, "--reviews", tmp_path / "dev.jsonl")
    expected, found = (Extractor.load(model).extract(GOLD[0].text) for model in (archive, folder))
    assert links(found[0]) == links(expected[0]) == links(GOLD[0])
    assert len(json.loads((folder / "model.json").read_text())["labels"]["category"]) == 110


@pytest.mark.parametrize(
    ("config", "encoder"),
    [
        ("spanmlt", "type: 'lstm', hidden_size: 16, bidirectional: true"),
        ("mt_tsmsa", "type: 'pytorch_transformer', num_layers: 1, num_attention_heads: 2"),
    ],
)
def test_a_model_with_an_encoder_on_top_is_exported(config, encoder, tmp_path):
    train(tmp_path, config, f"{{lr: 5e-3, model+: {{encoder: {{{encoder}}}}}}}")
    paote("export", tmp_path / "run/model.tar.gz", "-o", tmp_path / "fast", "--reviews", REVIEWS)
    texts = [review.text for review in GOLD]
    stored, fast = (Extractor.load(tmp_path / name) for name in ("run/model.tar.gz", "fast"))
    assert [*map(words_of, fast.extract(texts))] == [*map(words_of, stored.extract(texts))]
    assert words_of(fast.extract(texts[0])[0]) == words_of(GOLD[0])


def test_an_export_that_disagrees_leaves_nothing(archives, tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "quantise", lambda model, *_: model.learnt_pairs.fill_(False))
    with pytest.raises(SystemExit, match=r"matches only 0\.0% of the pairs; try --fp32"):
        paote("export", archives("spanmlt"), "-o", tmp_path / "fast", "--reviews", REVIEWS)
    assert not any(tmp_path.iterdir())


def test_an_exported_model_needs_no_torch_and_starts_no_telemetry(exports, tmp_path):
    program = (
        "import sys; sys.modules.update(torch=None, allennlp=None, transformers=None, onnx=None);"
        "from paote_allennlp.cli.main import main; main()"
    )
    command = ["extract", "--model", exports("spanmlt"), "--text", "The zipper is \x1b flimsy."]
    shown = subprocess.check_output(
        [sys.executable, "-c", program, *command], text=True, env={"HOME": str(tmp_path)}
    )
    assert not any(tmp_path.iterdir())  # Telemetry begins by storing an id for the device.
    assert shown.splitlines()[0] == "The zipper is   flimsy."
    assert shown.splitlines()[-1].split()[:2] == ["zipper", "flimsy"]


def test_a_newer_or_damaged_folder_is_refused_by_name(exports, tmp_path):
    folder = shutil.copytree(exports("spanmlt"), tmp_path / "copy")
    (folder / "weights.bin").write_bytes(b"cut short")
    with pytest.raises(DataError, match="copy is not a whole exported model"):
        Extractor.load(folder)
    (folder / "model.json").write_text(json.dumps({"format": 3}))
    with pytest.raises(DataError, match="copy has format 3; upgrade"):
        Extractor.load(folder)


def test_an_export_of_a_runs_folder_takes_only_what_fine_tuning_needs(tmp_path):
    run = unpacked(tmp_path)
    (run / "out.log").write_text("line 1: 'a private review'")
    summary = exporting.export(run, tmp_path / "fast", RECORDS, int8=False)
    assert (summary.reviews, summary.agreement.f1) == (len(datasets.load(str(RECORDS))), 1)
    kept = sorted(path.name for path in (tmp_path / "fast/training").iterdir())
    assert kept == ["config.json", "encoders", "vocabulary", "weights.json"]


def test_an_archive_that_cannot_be_built_is_called_by_its_own_name(tmp_path):
    archive = edited_archive(tmp_path, {"model.pruner.colour": "red"})
    with pytest.raises(DataError, match=r"model\.tar\.gz has a config that cannot be built"):
        exporting.export(archive, tmp_path / "fast")


def test_an_export_opens_in_torch_as_it_would_on_a_gpu():
    texts = ["Crisp screen, flimsy stand.", "They charged me twice. Please add a dark mode."]
    in_torch = BaseExtractor(load_export(READY)).extract(texts)
    for own, expected in zip(in_torch, Extractor.load().extract(texts), strict=True):
        assert [p.score for p in own.pairs] == pytest.approx(
            [p.score for p in expected.pairs], abs=0.05
        )
        assert [replace(p, score=0) for p in own.pairs] == [
            replace(p, score=0) for p in expected.pairs
        ]
