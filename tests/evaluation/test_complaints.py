import json

from paote_allennlp.evaluation.complaints import Share, shares
from paote_allennlp.records import Pair, Review
from tests.helpers import paote, span, write_rows

TEXT = "The lid and spout leak badly. Nice red. Please add a timer. It came late."


def review(*pairs):
    def pair(aspect, opinion, polarity, category=None, request=False):
        sides = (term and span(TEXT, term) for term in (aspect, opinion))
        return Pair(*sides, polarity, category, request=request)

    return Review(TEXT, pairs=tuple(pair(*given) for given in pairs))


GOLD = review(
    ("lid", "leak", "negative", "leaks"),
    ("spout", "leak", "negative", "leaks"),
    ("red", "Nice", "positive", "color"),
    ("timer", "Please add", "negative", "features", True),
    (None, "came late", "negative", "delivery"),
)
FOUND = review(
    (None, "leak badly", "negative", "leaks"),
    ("red", "Nice", "negative", "design"),
    ("timer", "add", "negative", "features", True),
    (None, "It", "negative", "overall", True),
)


def test_opinions_count_once_and_match_by_overlap_and_polarity():
    assert shares(GOLD, FOUND) == {
        "complaints_heard": Share(2, 3),
        "complaints_true": Share(2, 4),
        "requests_heard": Share(1, 1),
        "requests_true": Share(1, 2),
        "categories_right": Share(2, 3),
    }


def test_a_complaint_without_an_opinion_is_heard_by_any_negative_pair():
    gold = review(("lid", None, "negative"))
    assert shares(gold, FOUND)["complaints_heard"] == Share(1, 1)
    assert shares(gold, review(("red", "Nice", "positive")))["complaints_heard"] == Share(0, 1)


def test_the_command_reports_them(tmp_path, capsys):
    files = [
        write_rows(tmp_path / f"{n}.jsonl", [r.to_json()]) for n, r in enumerate((GOLD, FOUND))
    ]
    paote("score", *files)
    assert "Complaints heard: 66.67\nComplaints true: 50.00\n" in capsys.readouterr().out
    paote("score", *files, "--json")
    assert json.loads(capsys.readouterr().out)["complaints_true"] == 0.5
