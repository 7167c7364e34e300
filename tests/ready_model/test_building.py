import json
import re
from collections import Counter
from dataclasses import replace

import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from paote_allennlp.records import Review
from ready_model import encoder, house, raw, splits
from ready_model.labelling import located_pairs, stored_rows
from ready_model.swaps import swapped
from tests.helpers import FIXTURES, ROOT, labelled, words_of


def test_a_shrunk_encoder_keeps_its_lower_layers_and_nearly_their_output(tmp_path):
    texts = ["Crisp screen, flimsy stand.", "The soup is cold and the zipper is flimsy."]
    source = FIXTURES / "encoder"
    encoder.shrink(str(source), 1, 8, texts * 50, tmp_path / "small")
    small = AutoModel.from_pretrained(tmp_path / "small")
    whole = AutoModel.from_pretrained(source, num_hidden_layers=1)
    rows, all_rows = (model.encoder.layer[0].intermediate.dense.weight for model in (small, whole))
    assert (rows[:, None] == all_rows).all(-1).any(-1).tolist() == [True] * 8
    batch = AutoTokenizer.from_pretrained(source)(texts[0], return_tensors="pt")
    outputs = (model(**batch).last_hidden_state for model in (small, whole))
    assert torch.cosine_similarity(*outputs, dim=-1).min() > 0.98


def test_a_repeated_term_is_located_by_its_order_and_its_sentence():
    text = "Good lid. The spout is good, the lid leaks. Add a timer"
    labels = "lid~Good~+design | spout~good~+design|lid~leaks~-leaks|timer~Add~?features"
    pairs = located_pairs(text, labels)
    starts = [(pair.aspect.start, pair.opinion.start) for pair in pairs]
    assert starts == [(5, 0), (14, 23), (33, 37), (50, 44)]
    assert [pair.request for pair in pairs] == [False, False, False, True]
    assert located_pairs(text, "~good#2~+design")[0].opinion.start == 23


@pytest.mark.parametrize(
    "labels, cause",
    [
        ("li~leaks~-leaks", "not in the text"),
        ("lid~leaks~-plumbing", "not one of the themes"),
        ("lid~lid leaks~-leaks", "inside its opinion"),
        ("lid~leaks", "not of the form"),
    ],
)
def test_a_faulty_label_is_refused(labels, cause):
    with pytest.raises(ValueError, match=cause):
        located_pairs("The lid leaks", labels)


def test_labels_on_a_raw_review_are_stored_without_its_words(tmp_path):
    (batch := tmp_path / "batch.txt").write_text("pots-3 >> lid~leaks~-leaks\n")
    (row,) = stored_rows(batch, {"pots-3": Review("The lid leaks")})
    pairs = [[[4, 7], [8, 13], "negative", "leaks"]]
    assert row == {"id": "pots-3", "crc": house.checksum("The lid leaks"), "pairs": pairs}


def test_the_stored_corpus_holds_listed_themes_and_no_text_of_others():
    rows = [
        json.loads(line)
        for path in house.CORPUS.glob("labels/*.jsonl")
        for line in path.read_text().splitlines()
    ]
    assert {key for row in rows for key in row} == {"id", "crc", "pairs"}
    written = house.written()
    assert len(rows) > 12_000 and len(written) > 4_000 and len({*map(raw.kind_of, written)}) > 40
    themes = Counter(pair[3] for row in rows for pair in row["pairs"])
    themes.update(pair.category for review in written for pair in review.pairs)
    assert themes.keys() == house.THEMES.keys()


def test_a_chinese_term_may_end_at_any_character():
    (pair,) = located_pairs("屏幕很清晰。", "屏幕~清晰~+display")
    assert (pair.aspect.start, pair.opinion.start) == (0, 3)


def test_each_language_has_its_labels_on_the_right_texts(benchmarks):
    texts = raw.foreign_reviews(raw.data_folder())
    for code in ["de", "es", "fr", "it", "ja", "nl", "pl", "pt", "ru", "zh"]:
        real, written, test = (
            house.in_language(code, p, texts) for p in ("real", "written", "test")
        )
        assert len(real + written) >= 600 and len(test) >= 150
        assert {p.category for r in real + written + test for p in r.pairs} <= house.THEMES.keys()


def test_each_theme_term_is_swapped_in_beside_a_plain_opinion(monkeypatch):
    monkeypatch.setattr(house, "TERMS", {"login": ["sign-in page"]})
    plain, telling = (
        labelled("The lid is poor.", ("lid", "poor")),
        labelled("Lid leaks", ("Lid", "leaks")),
    )
    themed = [
        replace(plain, pairs=(replace(plain.pairs[0], category=theme),))
        for theme in [*house.THEMES][:12]
    ]
    made = {(r.text, *words_of(r), r.pairs[0].category) for r in swapped([*themed, telling])}
    assert made == {("The sign-in page is poor.", ("sign-in page", "poor"), "login")}


def test_taking_punctuation_out_keeps_the_labels_in_place():
    bare = splits.unpunctuated(labelled("İ say: Good grip,\nWEAK motor.", ("motor", "WEAK")))
    assert (bare.text, words_of(bare)) == ("i say  good grip  weak motor ", [("motor", "weak")])


def test_nothing_that_is_tested_is_trained_on(benchmarks):
    def letters(text):
        return re.sub(r"[\W_]", "", text.lower())

    folder = raw.data_folder()
    parts = splits.splits(folder)
    used = [*parts.train, *parts.later, *parts.dev, *parts.unlabelled]
    assert not {*map(raw.kind_of, used)} & {*raw.UNSEEN_KINDS, *raw.UNSEEN_SETS}
    tested = [review.text for review in house.labelled("test_*", raw.raw_reviews(folder))]
    for path in (folder / "oats/courses/test.txt", folder / "aste_v2/14lap/test_triplets.txt"):
        tested += [line.partition("####")[0] for line in path.read_text().splitlines()]
    assert not {letters(review.text) for review in used} & {*map(letters, tested)} - {""}


def test_the_manual_lists_the_themes():
    rows = re.findall(
        r"^\| `(.+)` \| (.+) \|$", (ROOT / "docs/themes.md").read_text(), re.MULTILINE
    )
    assert dict(rows) == house.THEMES
