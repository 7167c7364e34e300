"""Measures F1 in training and evaluation, with the decoder and the scorer of prediction."""

from collections.abc import Sequence
from itertools import groupby
from statistics import fmean
from typing import Any, NamedTuple, Optional

import torch.distributed as dist
from allennlp.common.util import is_distributed
from allennlp.training.metrics import Metric

from paote_allennlp.evaluation.calibration import Verdict, verdicts
from paote_allennlp.evaluation.inventions import has_pair, sentences_without_pairs
from paote_allennlp.evaluation.scoring import Scorer
from paote_allennlp.extraction.decoding import decode, decode_answers
from paote_allennlp.extraction.findings import Findings
from paote_allennlp.plugin.data.examples import Example
from paote_allennlp.records import Span


class Verdicts(NamedTuple):
    """These judge the pairs that a model found and those that it answered, by their raw scores."""

    found: list[Verdict]
    answered: list[Verdict]


class _Outcome(NamedTuple):
    example: Example
    found: Optional[Findings]
    answered: Findings


@Metric.register("paote_f1")
class ExtractionF1(Metric):
    """Scores whole reviews at the end of a pass, since their windows may come in any batch.

    `f1` is the figure to stop early on: that of pairs, or else of TOWE, or else the terms' mean.
    """

    def __init__(self) -> None:
        self._outcomes: dict[tuple[int, int, int], _Outcome] = {}
        self._pairless: dict[tuple[object, ...], list[Span]] = {}
        self.verdicts: Optional[Verdicts] = None
        """These are from the last pass over a dataset. A training pass leaves none."""

    def __call__(
        self,
        examples: Sequence[Example],
        found: Optional[Sequence[Findings]],
        answered: Sequence[Findings],
    ) -> None:
        for index, example in enumerate(examples):
            words = example.window.words
            key = example.review_number, words[0].start, words[-1].end
            self._outcomes[key] = _Outcome(
                example, found[index] if found else None, answered[index]
            )

    def get_metric(self, reset: bool) -> dict[str, float]:
        if not reset:
            return {}
        outcomes = self._from_all_workers()
        self.reset()
        scorer = Scorer()
        judged = Verdicts([], [])
        self.verdicts = judged if outcomes else None
        inventions: list[bool] = []
        for _, keys in groupby(sorted(outcomes), key=lambda key: key[0]):
            windows = [outcomes[key] for key in keys]
            gold = windows[0].example.review
            if found := [(w.example.window, w.found) for w in windows if w.found is not None]:
                scorer.add(gold, predicted := decode(gold, found))
                judged.found.extend(verdicts(gold, predicted))
                pairless = self._sentences_without_pairs(windows[0].example)
                inventions += [has_pair(sentence, predicted) for sentence in pairless]
            answers = [(w.example.window, w.example.asked, w.answered) for w in windows]
            scorer.add(gold, answered := decode_answers(gold, answers), aspects_given=True)
            judged.answered.extend(verdicts(gold, answered))
        if figures := scorer.figures():
            terms = fmean([figures[n] for n in ("aspect_f1", "opinion_f1") if n in figures] or [0])
            figures["f1"] = figures.get("pair_f1", figures.get("towe_f1", terms))
        if inventions:
            figures["invented_share"] = fmean(inventions)
        return figures

    def reset(self) -> None:
        self._outcomes = {}

    def _sentences_without_pairs(self, example: Example) -> list[Span]:
        """Segments a review only once, however many epochs validate on it."""
        gold = example.review
        if (key := (gold.text, gold.pairs)) not in self._pairless:
            self._pairless[key] = sentences_without_pairs(gold, example.segmenter)
        return self._pairless[key]

    def _from_all_workers(self) -> dict[tuple[int, int, int], _Outcome]:
        if not is_distributed():
            return self._outcomes
        shares: list[Any] = [None] * dist.get_world_size()
        dist.all_gather_object(shares, self._outcomes)
        return {key: outcome for share in shares for key, outcome in share.items()}
