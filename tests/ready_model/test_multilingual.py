"""The bundled multilingual model, and the routing to it."""

import csv
import json

import pytest

from paote_allennlp import Extractor
from paote_allennlp.extraction.manifest import READY_MULTILINGUAL
from paote_allennlp.files.pair_tables import write_csv
from paote_allennlp.records import Review
from ready_model.multilingual.splits import with_translations
from tests.helpers import paote, read_rows, words_of, write_rows

CASES = {
    "en": ("The room was dirty, but the breakfast was delicious.", "room", "dirty"),
    "es": ("La habitación estaba sucia, pero el desayuno era delicioso.", "habitación", "sucia"),
    "de": ("Das Zimmer war schmutzig, aber das Frühstück war lecker.", "Zimmer", "schmutzig"),
    "fr": ("La chambre était sale, mais le petit déjeuner était délicieux.", "chambre", "sale"),
    "pt": ("O quarto estava sujo, mas o café da manhã era delicioso.", "quarto", "sujo"),
    "it": ("La camera era sporca, ma la colazione era deliziosa.", "camera", "sporca"),
    "nl": ("De kamer was vies, maar het ontbijt was heerlijk.", "kamer", "vies"),
    "pl": ("Pokój był brudny, ale śniadanie było pyszne.", "Pokój", "brudny"),
    "ru": ("Номер был грязный, но завтрак был вкусный.", "Номер", "грязный"),
    "zh": ("🙂房间很脏，但是早餐很好吃。", "房间", "脏"),
    "ja": ("部屋が汚い。でも朝食は美味しかったです。", "部屋", "汚い"),
}


@pytest.fixture(scope="module")
def ready():
    return Extractor.load()


def test_each_language_is_read_alone_and_in_a_mixed_batch(ready):
    texts = [text for text, _, _ in CASES.values()]
    reviews = ready.extract(texts)
    assert reviews == [ready.extract(text)[0] for text in texts]
    assert [review.fields["language"] for review in reviews] == [*CASES]
    assert [words_of(review)[0] for review in reviews] == [case[1:] for case in CASES.values()]
    labels = {tuple((p.polarity, p.category) for p in review.pairs) for review in reviews}
    assert labels == {(("negative", "cleanliness"), ("positive", "food"))}


def test_a_given_aspect_is_found_in_text_without_spaces(ready):
    (review,) = ready.extract([{"text": CASES["zh"][0], "aspects": ["早餐"]}])
    assert words_of(review) == [("早餐", "很好吃")]


def test_the_multilingual_model_can_be_named_and_reads_english_too():
    (review,) = Extractor.load("multilingual").extract(CASES["en"][0])
    assert (review.fields["language"], words_of(review)[0]) == ("en", ("room", "dirty"))
    assert sum(file.stat().st_size for file in READY_MULTILINGUAL.rglob("*")) < 40_000_000


def test_a_users_own_language_field_is_kept_beside_ours(tmp_path):
    source = write_rows(tmp_path / "in.jsonl", [{"text": CASES["de"][0], "language": "de-AT"}])
    paote("extract", source, "--keep", "language", "-o", tmp_path / "out.jsonl")
    (record,) = read_rows(tmp_path / "out.jsonl")
    assert (record["language"], record["kept_language"]) == ("de", "de-AT")


def test_a_mixed_file_goes_to_one_report_with_shared_themes(tmp_path):
    source, report, rows = (tmp_path / name for name in ("in.csv", "report.json", "rows.csv"))
    write_csv(source, ["text"], [{"text": text} for text, _, _ in CASES.values()])
    paote("report", source, "-o", report, "--mentions", rows)
    figures = json.loads(report.read_text())
    assert figures["languages"] == dict.fromkeys(CASES, 1)
    assert (figures["themes"][0]["name"], figures["themes"][0]["reviews"]) == ("cleanliness", 11)
    with rows.open(encoding="utf-8-sig") as file:
        assert ("ja", "汚い") in {(row["language"], row["opinion"]) for row in csv.DictReader(file)}

    paote("report", source, "-o", report, "--language", "DE", "--language", "japanese")
    assert json.loads(report.read_text())["languages"] == {"de": 1, "ja": 1}
    with pytest.raises(SystemExit, match=r"no review in 'ko'. The languages are German \(de\)"):
        paote("report", source, "-o", report, "--language", "ko")


def test_a_test_text_brings_its_translations():
    sources = {"de-1": "a", "fr-4": "a", "fr-5": "b"}
    raw = {
        name: Review(name, fields={"id": name, "parallel": own}) for name, own in sources.items()
    }
    found = with_translations([Review("de-1", fields={"id": "de-1"})], raw)
    assert {review.text for review in found} == {"de-1", "fr-4"}
