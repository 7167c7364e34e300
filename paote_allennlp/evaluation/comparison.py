"""Sets predictions beside their gold reviews, for figures, mistakes and another file's gain."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

from paote_allennlp.errors import DataError
from paote_allennlp.evaluation import bootstrap
from paote_allennlp.evaluation.calibration import calibration_error, verdicts
from paote_allennlp.evaluation.complaints import Share, shares
from paote_allennlp.evaluation.inventions import has_pair, sentences_without_pairs
from paote_allennlp.evaluation.mistakes import KINDS, Mistake, Sides, mistakes
from paote_allennlp.evaluation.scoring import Counts, count, count_overlap, is_scored, links
from paote_allennlp.files.inputs.lines import records
from paote_allennlp.files.rows import is_error_row, parse_labelled
from paote_allennlp.files.text_files import errors_at_line
from paote_allennlp.records import Review
from paote_allennlp.text.segmenter import Segmenter

_CONTEXT = 40


class Comparison:
    """Scores one system's predictions against the gold reviews.

    Where the predicted aspects are the gold ones, the TOWE task is scored as well.
    """

    def __init__(
        self, gold: list[Review], predicted: list[Review | None], overlap: bool = False
    ) -> None:
        """In `predicted`, `None` stands for an error row."""
        both = list(zip(gold, predicted, strict=True))
        self.error_rows = predicted.count(None)
        self.aspects_as_in_gold = any(predicted) and all(
            p.aspects == g.aspects for g, p in both if p
        )
        self.reviews = [(g, p or Review(g.text)) for g, p in both]
        by_task: dict[str, list[Counts]] = defaultdict(list)
        for wanted, found in self.reviews:
            towe = count(wanted, found, aspects_given=True) if self.aspects_as_in_gold else {}
            near = {"overlap": count_overlap(wanted, found)} if overlap else {}
            for task, counts in (count(wanted, found) | near | towe).items():
                by_task[task].append(counts)
        self._counts = {t: c for t, c in by_task.items() if is_scored(t, sum(c, Counts()))}
        if overlap and "overlap" not in self._counts:
            raise DataError("overlap is scored on triplets, but the gold data has no polarity")

    @classmethod
    def read(cls, gold: list[Review], path: Path, overlap: bool = False) -> "Comparison":
        rows = list(records(path))
        if len(rows) != len(gold):
            raise DataError(f"{path} has {len(rows):,} rows for {len(gold):,} gold reviews")
        predicted: list[Review | None] = []
        for review, (number, row) in zip(gold, rows, strict=True):
            with errors_at_line(path, number):
                found = None if is_error_row(row) else parse_labelled(row)
                if found and found.text != review.text:
                    raise ValueError(
                        f"the text is {found.text!r:.60}, but that of the gold review is "
                        f"{review.text!r:.60}; the rows must be in the same order"
                    )
                predicted.append(found)
        return cls(gold, predicted, overlap)

    def figures(self) -> dict[str, dict[str, Any]]:
        totals = {task: sum(counts, Counts()) for task, counts in self._counts.items()}
        return {
            task: {
                "precision": total.precision,
                "recall": total.recall,
                "f1": total.f1,
                "interval": bootstrap.interval(self._counts[task]),
            }
            for task, total in totals.items()
        }

    def shares(self) -> dict[str, Share]:
        """Returns the measures of complaints, requests and categories that the gold data has."""
        totals: dict[str, Share] = defaultdict(Share)
        for both in self.reviews:
            for name, share in shares(*both).items():
                totals[name] += share
        return {n: share for n, share in totals.items() if totals[n.replace("true", "heard")].whole}

    def calibration_error(self) -> float | None:
        judged = [verdict for both in self.reviews for verdict in verdicts(*both)]
        return calibration_error(judged) if judged else None

    def words_per_term(self) -> dict[str, float]:
        """Returns the mean length of the pairs' terms. Long ones flatter the overlap score."""
        return {
            name: fmean(
                [len(s.text.split()) for r in reviews for link in links(r) for s in link if s]
                or [0]
            )
            for name, reviews in zip(
                ("gold", "predicted"), zip(*self.reviews, strict=True), strict=True
            )
        }

    def inventions(self) -> dict[str, int]:
        """Counts the sentences that have no gold pair, and those of them that were given one."""
        segmenter = Segmenter()
        given = [
            has_pair(sentence, predicted)
            for gold, predicted in self.reviews
            for sentence in sentences_without_pairs(gold, segmenter)
        ]
        return {"sentences": len(given), "given_a_pair": sum(given)}

    def against(self, other: "Comparison") -> dict[str, dict[str, Any]]:
        report = {}
        for task, counts in self._counts.items():
            if task not in other._counts:
                continue
            before, after = (sum(c, Counts()).f1 for c in (counts, other._counts[task]))
            difference = bootstrap.difference(counts, other._counts[task])
            report[task] = {"f1": after, "gain": after - before, **difference._asdict()}
        return report

    def mistakes(self, examples: int) -> dict[str, dict[str, Any]]:
        found = defaultdict(list)
        for number, (gold, predicted) in enumerate(self.reviews, start=1):
            for mistake in mistakes(gold, predicted) if gold.pairs is not None else ():
                found[mistake.kind].append((number, gold.text, mistake))
        return {
            kind: {"count": len(cases), "examples": [_example(*case) for case in cases[:examples]]}
            for kind in KINDS
            if (cases := found[kind])
        }


def _example(number: int, text: str, mistake: Mistake) -> dict[str, Any]:
    spans = [span for link in (mistake.gold, mistake.predicted) for span in link or () if span]
    start = min((span.start for span in spans), default=0)
    end = max((span.end for span in spans), default=0)
    return {
        "review": number,
        "gold": _words(mistake.gold),
        "predicted": _words(mistake.predicted),
        "context": text[max(0, start - _CONTEXT) : end + _CONTEXT],
    }


def _words(link: Sides | None) -> list[str | None] | None:
    return [span.text if span else None for span in link] if link else None
