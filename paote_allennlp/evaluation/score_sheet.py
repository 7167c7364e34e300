"""Gathers every figure on a file of predictions, and lays the figures out as text."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from paote_allennlp.evaluation.comparison import Comparison
from paote_allennlp.evaluation.mistakes import KINDS
from paote_allennlp.records import Review

EXAMPLES = 3
_SHARES = (
    "complaints_heard",
    "complaints_true",
    "requests_heard",
    "requests_true",
    "categories_right",
)


def score_predictions(
    gold: list[Review],
    predicted: Path,
    other: Path | None = None,
    examples: int = EXAMPLES,
    overlap: bool = False,
    invented: bool = False,
) -> dict[str, Any]:
    """Returns the figures that `paote score --json` prints, from 0 to 1.

    Args:
        gold: The labelled reviews.
        predicted: A JSONL file with one row for each gold review, in the same order.
        other: A second such file, to compare with the first.
        examples: How many mistakes of each kind to show.
        overlap: Whether to score triplets by overlap too.
        invented: Whether to count the sentences that have no gold pair and were given one.
    """
    first = Comparison.read(gold, predicted, overlap)
    scores: dict[str, Any] = {
        "reviews": len(gold),
        "error_rows": first.error_rows,
        "aspects_as_in_gold": first.aspects_as_in_gold,
        "tasks": first.figures(),
        **{name: share.value for name, share in first.shares().items()},
        "calibration_error": first.calibration_error(),
        "mistakes": first.mistakes(examples),
    }
    if overlap:
        scores["words_per_term"] = first.words_per_term()
    if invented:
        scores["invented"] = first.inventions()
    if other:
        second = Comparison.read(gold, other, overlap)
        scores["other"] = first.against(second)
        scores["aspects_as_in_gold"] |= second.aspects_as_in_gold
    return scores


def as_text(scores: dict[str, Any]) -> str:
    """Lays out the result of `score_predictions` for a terminal, in percent."""
    return "\n".join(_lines(scores))


def _lines(scores: dict[str, Any]) -> Iterator[str]:
    yield f"{scores['reviews']:,} reviews"
    if scores["error_rows"]:
        yield f"{scores['error_rows']:,} error rows count as finding nothing."
    if scores["aspects_as_in_gold"]:
        yield "A file has exactly the gold aspects. If they were given, only TOWE is a fair score."
    yield f"\n{'':8}{'precision':>10}{'recall':>8}{'F1':>8}   95% interval"
    for task, row in scores["tasks"].items():
        figures = f"{100 * row['precision']:10.2f}{100 * row['recall']:8.2f}{100 * row['f1']:8.2f}"
        yield f"{task:8}{figures}   {_range(row['interval'])}"
    if measures := [name for name in _SHARES if name in scores]:
        yield ""
        for name in measures:
            yield f"{name.replace('_', ' ').capitalize()}: {100 * scores[name]:.2f}"
    if scores["calibration_error"] is not None:
        yield f"\nCalibration error: {100 * scores['calibration_error']:.2f}"
    if invented := scores.get("invented"):
        yield "\n{given_a_pair:,} of {sentences:,} sentences without a pair got one.".format(
            **invented
        )
    if lengths := scores.get("words_per_term"):
        yield "\nWords per term: {predicted:.2f} predicted, {gold:.2f} gold.".format(**lengths)
    if "other" in scores:
        yield f"\n{'other':8}{'F1':>10}{'gain':>8}{'p':>8}   95% interval of the gain"
        for task, row in scores["other"].items():
            figures = f"{100 * row['f1']:10.2f}{100 * row['gain']:+8.2f}{row['p_value']:8.3f}"
            yield f"{task:8}{figures}   {_range(row['interval'])}"
    for kind, found in scores["mistakes"].items():
        yield f"\n{kind}, {found['count']:,}: {KINDS[kind]}"
        for case in found["examples"]:
            sides = (f"{side} {tuple(case[side])}" for side in ("gold", "predicted") if case[side])
            yield f"  review {case['review']}: {', '.join(sides)}\n    {case['context']!r}"


def _range(interval: tuple[float, float]) -> str:
    return f"{100 * interval[0]:.2f} to {100 * interval[1]:.2f}"
