import pytest

from paote_allennlp.cli.main import main
from tests.helpers import labelled, write_rows

TEXT = "Crisp screen, very flimsy stand."
RIGHT = labelled(TEXT, ("screen", "Crisp"), ("stand", "flimsy")).to_json()
HALF = labelled(TEXT, ("stand", "very flimsy")).to_json()


def score(tmp_path, *files):
    main(
        ["score", *(str(write_rows(tmp_path / f"{i}.jsonl", rows)) for i, rows in enumerate(files))]
    )


def test_the_report(tmp_path, capsys):
    score(tmp_path, [RIGHT] * 3, [RIGHT, HALF, {"line": 3, "error": "bad"}])
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "1 error rows count as finding nothing." in lines
    assert "pair 66.67 33.33 44.44 0.00 to 100.00" in lines
    assert "missed term, 3: a gold pair whose aspect or opinion was not found" in lines
    assert "review 2: gold ('stand', 'flimsy'), predicted ('stand', 'very flimsy')" in lines


def test_two_files_are_compared(tmp_path, capsys):
    score(tmp_path, [RIGHT] * 20, [HALF] * 20, [RIGHT] * 20)
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "pair 100.00 +100.00 0.001 100.00 to 100.00" in lines


@pytest.mark.parametrize(
    "rows, cause",
    [([], "has 0 rows for 1 gold"), ([labelled("Other").to_json()], "line 1: the text is 'Other'")],
)
def test_files_that_do_not_line_up_are_refused(tmp_path, rows, cause):
    with pytest.raises(SystemExit, match=cause):
        score(tmp_path, [RIGHT], rows)


def test_invented_pairs_are_counted_by_sentence(tmp_path, capsys):
    text = "Good lid. We drove home. It came on Friday. :)"
    gold = write_rows(tmp_path / "gold.jsonl", [labelled(text, ("lid", "Good")).to_json()])
    row = labelled(text, ("lid", "Good"), ("home", "drove")).to_json()
    for pair in row["pairs"]:
        pair["score"] = 0.75
    main(["score", str(gold), str(write_rows(tmp_path / "out.jsonl", [row])), "--invented"])
    lines = capsys.readouterr().out.splitlines()
    assert "1 of 2 sentences without a pair got one." in lines
    assert "Calibration error: 25.00" in lines
