"""How a model does on labelled data, by the measures on the ready model's card."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean, harmonic_mean

from paote_allennlp.evaluation.comparison import Comparison
from paote_allennlp.evaluation.scoring import Counts, count
from paote_allennlp.extraction.extractor import BaseExtractor
from paote_allennlp.records import Review


def scores(extractor: BaseExtractor, gold: Sequence[Review]) -> dict[str, float]:
    """Scores a model that is given each review as raw text."""
    return compared(gold, [*extractor.stream(Review(review.text) for review in gold)])


def compared(gold: Sequence[Review], predicted: Sequence[Review]) -> dict[str, float]:
    """Returns percentages, and the mean number of words in a predicted opinion."""
    has_polarity = any(pair.polarity for review in gold for pair in review.pairs or ())
    comparison = Comparison([*gold], [*predicted], overlap=has_polarity)
    figures = {task: row["f1"] for task, row in comparison.figures().items()}
    figures |= {name: share.value for name, share in comparison.shares().items()}
    if "requests_heard" in figures:
        figures["requests"] = harmonic_mean([figures["requests_heard"], figures["requests_true"]])
    stated = (count(_stated(g), _stated(p))["pair"] for g, p in comparison.reviews)
    figures["stated_pair"] = sum(stated, Counts()).f1
    words = (len(p.opinion.text.split()) for r in predicted for p in r.pairs or () if p.opinion)
    return {name: 100 * value for name, value in figures.items()} | {"opinion_words": fmean(words)}


def _stated(review: Review) -> Review:
    return replace(review, pairs=tuple(pair for pair in review.pairs or () if pair.aspect))
