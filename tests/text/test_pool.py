from paote_allennlp.text.pool import pooled_sentences
from tests.helpers import labelled, write_rows


def test_test_sentences_are_dropped_in_any_spelling(tmp_path):
    for name, text in {"train": "Good lid. Weak motor.", "dev": "x", "test": "WEAK motor!"}.items():
        write_rows(tmp_path / f"{name}.jsonl", [labelled(text).to_json()])
    raw = write_rows(tmp_path / "raw.jsonl", [{"text": "weak  motor"}, {"text": "Loud fan"}])
    assert pooled_sentences([f"{tmp_path}:train", str(raw)]) == (["Good lid .", "Loud fan"], 1)


def test_another_benchmarks_test_split_counts_too(benchmarks):
    _, dropped = pooled_sentences(["fan2019/16res:train"])
    assert dropped > 250  # Every test sentence of 15res is in the training file of 16res.
