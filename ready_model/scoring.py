"""How a model does on benchmarks whose labels differ from its own."""

import math
from dataclasses import replace
from statistics import fmean

from paote_allennlp.data import datasets
from paote_allennlp.data.records import Review
from paote_allennlp.data.scoring import Counts, count, count_overlap
from paote_allennlp.extraction.extractor import Extractor
from paote_allennlp.text.segmenter import Segmenter
from paote_allennlp.text.silence import invented, silent_sentences


def scores(extractor: Extractor, source: str) -> dict[str, float]:
    """Percentages, but for the mean words in an opinion. Whole reviews are read as raw text."""
    gold = datasets.load(source)
    is_raw = source.startswith("dmaste")
    asked = (Review(review.text, tokens=None if is_raw else review.tokens) for review in gold)
    both = [*zip(gold, extractor.stream(asked), strict=True)]
    exact = [count(g, p) for g, p in both]
    totals = {
        "pairs": [counts["pair"] for counts in exact],
        "stated_pairs": [count(_stated(g), _stated(p))["pair"] for g, p in both],
        "triplets": [counts["triplet"] for counts in exact],
        "overlap": [count_overlap(g, p) for g, p in both],
    }
    segmenter = Segmenter()
    inventions = (i for g, p in both for i in invented(silent_sentences(g, segmenter), p))
    opinions = [opinion for _, predicted in both for opinion in predicted.opinions or ()]
    return {name: 100 * sum(counts, Counts()).f1 for name, counts in totals.items()} | {
        "invented": 100 * fmean(inventions) if is_raw else math.nan,
        "opinion_words": fmean(len(opinion.text.split()) for opinion in opinions),
    }


def _stated(review: Review) -> Review:
    return replace(review, pairs=tuple(pair for pair in review.pairs or () if pair.aspect))
