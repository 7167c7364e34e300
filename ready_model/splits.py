"""Divides the corpus and the raw texts into what is trained on, tuned on and tested on."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from more_itertools import map_reduce

from paote_allennlp.corpora import datasets
from paote_allennlp.corpora.pool import held_out_keys, sentence_keys, text_key, without_sentences
from paote_allennlp.records import Pair, Review, Span
from paote_allennlp.text.segmenter import Segmenter
from ready_model import house
from ready_model.raw import UNSEEN_KINDS, UNSEEN_SETS, kind_of, raw_reviews
from ready_model.swaps import swapped

_BATCHES = ("balanced", "unsure", "further")
_DEV_BATCHES = "balanced_1[01]"
_WORDS_OF_A_KIND = 220_000
"""The most that the teacher reads of one kind, so that no kind crowds out the others."""
_UNPUNCTUATED_SHARE = 0.12
_PUNCTUATION = str.maketrans(dict.fromkeys(".,;:!?\r\n\u3001\u3002\uff01\uff0c\uff1f", " "))

# The first 1,910 reviews were labelled before the themes were listed.
_RENAMED = {
    "fabric": "material",
    "length": "size",
    "launch": "crashes",
    "facilities": "amenities",
    "atmosphere": "ambience",
    "match engine": "gameplay",
    "saves": "data loss",
}
_SINCE_DIVIDED = ("design", "performance", "reliability", "features", "comfort", "communication")


class Splits(NamedTuple):
    train: list[Review]
    later: list[Review]
    """Labels for the student alone, since each word costs the teacher ten times as much."""
    made: list[Review]
    """Sentences that a program made from the labels."""
    dev: list[Review]
    unlabelled: list[Review]


def splits(data: Path) -> Splits:
    """No sentence of a test split, ours or a benchmark's, is in any of the parts."""
    raw, segmenter = raw_reviews(data), Segmenter()
    first_train, first_dev = (first_labels(data / f"house/{s}.jsonl") for s in ("train", "dev"))
    tests = house.labelled("test_*", raw)
    dev = [*house.labelled(_DEV_BATCHES, raw), *first_dev]
    train = [*(r for name in _BATCHES for r in house.labelled(f"{name}_*", raw)), *first_train]
    later = [*house.labelled("later_*", raw), *house.written("later/*")]
    used = {text_key(review.text) for review in (*dev, *train, *later)}
    unlabelled = {text_key(review.text): review for review in raw.values()}

    def kept(reviews: Iterable[Review], banned: frozenset[str]) -> list[Review]:
        seen = (review for review in reviews if kind_of(review) not in UNSEEN_KINDS)
        return without_sentences(seen, banned, segmenter)[0]

    tested = held_out_keys(UNSEEN_SETS, segmenter) | sentence_keys(tests, segmenter)
    held_out = tested | sentence_keys(dev, segmenter)
    train = kept([*train, *house.written("*")], held_out)
    return Splits(
        train,
        kept(later, held_out),
        [*swapped(train)],
        kept(dev, tested),
        kept(_balanced(r for key, r in unlabelled.items() if key not in used), held_out),
    )


def first_labels(path: Path) -> list[Review]:
    """Reads the first model-labelled reviews. A theme that has no one name today is left out."""

    def renamed(pair: Pair) -> Pair:
        theme = _RENAMED.get(pair.category or "", pair.category)
        is_listed = theme in house.THEMES and theme not in _SINCE_DIVIDED
        return replace(pair, category=theme if is_listed else None)

    return [r.with_pairs(map(renamed, r.pairs or ())) for r in datasets.load(str(path))]


def partly_unpunctuated(reviews: Sequence[Review]) -> list[Review]:
    """Takes the punctuation and the capitals out of some reviews, as some people type."""
    draws = random.Random(1)
    return [unpunctuated(r) if draws.random() < _UNPUNCTUATED_SHARE else r for r in reviews]


def unpunctuated(review: Review) -> Review:
    # Each character gives way to one character, so that the offsets hold.
    text = "".join(char.lower()[0] for char in review.text.translate(_PUNCTUATION))

    def moved(span: Span | None) -> Span | None:
        return span and Span.of(text, span.start, span.end)

    pairs = (
        replace(p, aspect=moved(p.aspect), opinion=moved(p.opinion)) for p in review.pairs or ()
    )
    return replace(review, text=text).with_pairs(pairs)


def _balanced(reviews: Iterable[Review]) -> Iterable[Review]:
    kinds: Mapping[str, list[Review]] = map_reduce(reviews, kind_of)
    for own in kinds.values():
        words = sum(len(review.text.split()) for review in own)
        count = min(len(own), round(len(own) * _WORDS_OF_A_KIND / words))
        yield from random.Random(1).sample(own, count)
