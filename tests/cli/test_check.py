from tests.helpers import labelled, paote, write_rows


def test_each_finding_has_its_line_and_a_next_step(tmp_path, capsys):
    good = labelled("Good lid.", ("lid", "Good"))
    splits = {
        "train": [good, labelled("Weak grips.", ("grip", "Weak")), good, labelled("GOOD LID")],
        "dev": [labelled("Fine."), labelled("It came. Weak grips!")],
    }
    for split, reviews in splits.items():
        write_rows(tmp_path / f"{split}.jsonl", [review.to_json() for review in reviews])
    paote("check", tmp_path)
    assert capsys.readouterr().out.replace(str(tmp_path), "").splitlines() == [
        ":train: 4 reviews, 1 without a pair, 3 aspects, 3 opinions, 3 pairs. "
        "A model can reach 66.7% of the pairs.",
        "  1 terms that miss a word boundary, widened for training, count as misses: "
        "line 2: 'grip'. Mark whole words.",
        "  1 reviews repeat an earlier one: line 3: line 1. Remove them, or they weigh double.",
        "  1 reviews repeat an earlier one with other labels: line 4: line 1. "
        "Choose one labelling.",
        ":dev: 2 reviews, 2 without a pair.",
        "  1 reviews share a sentence with :train: line 2. "
        "Keep each in one split, or the score will flatter the model.",
    ]
