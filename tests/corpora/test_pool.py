import os
import re
from pathlib import Path

from paote_allennlp.corpora import datasets
from paote_allennlp.corpora.pool import pooled_labels, pooled_sentences
from paote_allennlp.text.segmenter import Segmenter
from tests.helpers import labelled, write_rows


def test_test_sentences_are_dropped_in_any_spelling(tmp_path):
    for name, text in {"train": "Good lid. Weak motor.", "dev": "x", "test": "WEAK motor!"}.items():
        write_rows(tmp_path / f"{name}.jsonl", [labelled(text).to_json()])
    raw = write_rows(tmp_path / "raw.jsonl", [{"text": "weak  motor"}, {"text": "Loud fan"}])
    assert pooled_sentences([f"{tmp_path}:train", str(raw)]) == (["Good lid .", "Loud fan"], 1)


def test_another_benchmarks_test_split_counts_too(benchmarks):
    def letters(text):
        return re.sub(r"[\W_]", "", text.lower())

    def sentences(file):
        rows = Path(os.environ["PAOTE_DATA_DIR"], "fan2019", file).read_text().splitlines()[1:]
        return {letters(row.split("\t")[1]) for row in rows}

    tested = sentences("15res/test.tsv")
    assert len(tested & sentences("16res/train.tsv")) > 300
    kept, _ = pooled_sentences(["fan2019/16res:train"])
    assert len(kept) > 600 and not tested & {*map(letters, kept)}


def pooled(members, split):
    return list(pooled_labels([*map(str, members)], split, datasets.load, Segmenter()))


def test_a_pool_cuts_out_scored_sentences_and_keeps_the_labels_around_them(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    whole = "Good lid. Weak motor. Loud fan. Nice case."
    links = ("lid", "Good"), ("motor", "Weak"), ("fan", "Loud"), ("case", "Nice"), ("lid", "Nice")
    files = {
        first: {"train": labelled("Hot tea."), "dev": labelled("LOUD FAN"), "test": labelled("x")},
        second: {
            "train": labelled(whole, *links),
            "dev": labelled("y"),
            "test": labelled("Well. Weak motor!"),
        },
    }
    for folder, splits in files.items():
        folder.mkdir()
        for split, review in splits.items():
            write_rows(folder / f"{split}.jsonl", [review.to_json()])
    extra = write_rows(tmp_path / "extra.jsonl", [labelled(t).to_json() for t in ("X", "z")])

    around = [labelled("Good lid.", links[0]), labelled("Nice case.", links[3])]
    assert pooled([first, extra, second], "train") == [
        (str(first), [labelled("Hot tea.")]),
        (str(first), [labelled("z")]),
        (str(second), around),
    ]
    assert pooled([first, extra, second], "dev") == [(str(first), [labelled("LOUD FAN")])]
    assert pooled([extra, first], "train")[0] == (str(extra), [labelled("z")])


def test_a_pool_segments_its_test_split_once_and_again_after_an_edit(tmp_path):
    segmented = []

    class Recording(Segmenter):
        def sentences(self, review):
            segmented.append(review.text)
            return super().sentences(review)

    for split, text in {"train": "Good lid.", "dev": "Loud fan.", "test": "Hot tea."}.items():
        write_rows(tmp_path / f"{split}.jsonl", [labelled(text).to_json()])
    segmenter = Recording()

    def texts(split):
        ((_, reviews),) = pooled_labels([str(tmp_path)], split, datasets.load, segmenter)
        return [review.text for review in reviews]

    assert (texts("train"), texts("dev")) == (["Good lid."], ["Loud fan."])
    assert segmented.count("Hot tea.") == 1
    write_rows(tmp_path / "test.jsonl", [labelled("GOOD LID").to_json()])
    assert texts("train") == []
