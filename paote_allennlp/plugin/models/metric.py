"""F1 during training and evaluation, by the decoder and the scorer that prediction uses."""

from collections.abc import Sequence
from itertools import groupby
from statistics import fmean
from typing import Any, NamedTuple, Optional

import torch.distributed as dist
from allennlp.common.util import is_distributed
from allennlp.training.metrics import Metric

from paote_allennlp.evaluation.calibration import Verdict, verdicts
from paote_allennlp.evaluation.inventions import invented, silent_sentences
from paote_allennlp.evaluation.scoring import Scorer
from paote_allennlp.extraction.decoding import decode, decode_answers
from paote_allennlp.extraction.findings import Findings
from paote_allennlp.plugin.data.examples import Example


class _Outcome(NamedTuple):
    example: Example
    found: Optional[Findings]
    answered: Findings


@Metric.register("paote_f1")
class ExtractionF1(Metric):
    """A review's windows may come in any batch and to any worker, so scoring waits for the end.

    `f1` is the figure to stop early on: that of pairs, or else of TOWE, or else the terms' mean.
    """

    def __init__(self) -> None:
        self._outcomes: dict[tuple[int, int, int], _Outcome] = {}
        self.verdicts: tuple[list[Verdict], list[Verdict]] = [], []
        """On the pairs found and answered in the last pass over a dataset, before calibration."""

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
        judged, judged_answers = self.verdicts = [], []
        inventions: list[bool] = []
        for _, keys in groupby(sorted(outcomes), key=lambda key: key[0]):
            windows = [outcomes[key] for key in keys]
            gold = windows[0].example.review
            if found := [(w.example.window, w.found) for w in windows if w.found is not None]:
                scorer.add(gold, predicted := decode(gold, found))
                judged += verdicts(gold, predicted)
                inventions += invented(
                    silent_sentences(gold, windows[0].example.segmenter), predicted
                )
            answers = [(w.example.window, w.example.asked, w.answered) for w in windows]
            scorer.add(gold, answered := decode_answers(gold, answers), aspects_given=True)
            judged_answers += verdicts(gold, answered)
        if figures := scorer.figures():
            terms = (figures.get("aspect_f1", 0.0) + figures.get("opinion_f1", 0.0)) / 2
            figures["f1"] = figures.get("pair_f1", figures.get("towe_f1", terms))
        if inventions:
            figures["invented_share"] = fmean(inventions)
        return figures

    def reset(self) -> None:
        self._outcomes = {}

    def _from_all_workers(self) -> dict[tuple[int, int, int], _Outcome]:
        if not is_distributed():
            return self._outcomes
        shares: list[Any] = [None] * dist.get_world_size()
        dist.all_gather_object(shares, self._outcomes)
        return {key: outcome for share in shares for key, outcome in share.items()}
