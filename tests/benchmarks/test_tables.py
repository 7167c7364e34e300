from benchmarks import tables
from benchmarks.run import read_queue
from tests.helpers import ROOT, write_rows


def test_ours_stands_beside_theirs_and_a_mean_needs_every_set(tmp_path, monkeypatch):
    config = "training_config/paper/mt_tsmsa_bert.jsonnet"
    scores = {"chen2020/14lap": 60, "chen2020/14res": 70, "chen2020/15res": 71, "fan2019/14lap": 50}
    rows = [
        {"config": config, "dataset": d, "seed": 1, "test": {"pair_f1": s}}
        for d, s in scores.items()
    ]
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr("benchmarks.results.RESULTS", write_rows(tmp_path / "results.jsonl", rows))
    page = tables.Tables().page()
    assert (
        "| **60.00** (68.18) | **70.00** (76.69) | **71.00** (71.64) | **67.00** (72.17) |" in page
    )
    assert "| **50.00** (69.33) | not measured (78.37) |" in page
    assert "| not measured (78.39) | not measured (73.8" in page


def test_the_queue_holds_each_paper_config_but_elmo():
    queued = {ROOT / job.config for job in read_queue(ROOT / "benchmarks/papers.txt")}
    configs = {*ROOT.glob("training_config/paper/**/*.jsonnet")}
    assert {path.name for path in configs ^ queued} == {"spanmlt_elmo.jsonnet"}
