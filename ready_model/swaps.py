"""Teaches each theme's terms, by swapping them for the aspect in short labelled reviews."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from paote_allennlp.records import Pair, Review, Span
from paote_allennlp.text.segmenter import Segmenter
from ready_model import house

_COPIES = 3
_MOST_WORDS = 7
_THEMES_OF_A_PLAIN_OPINION = 12
"""An opinion such as "poor" is said of so many themes that it leaves the theme to its aspect."""


def swapped(reviews: Sequence[Review]) -> Iterator[Review]:
    """Yields sentences with one plain opinion, each time with another term as its aspect."""
    themes = defaultdict(set)
    for review in reviews:
        for pair in review.pairs or ():
            themes[_opinion(pair)].add(pair.category)
    frames = defaultdict(list)
    for sentence in _short_sentences(reviews):
        (pair,) = sentence.pairs or ()
        if pair.aspect and len(themes[_opinion(pair)]) >= _THEMES_OF_A_PLAIN_OPINION:
            frames[_opinion(pair)].append(sentence)
    draws, own = random.Random(1), [*frames.values()]
    # By the root of its count, a rare opinion gets its turn.
    weights = [len(sentences) ** 0.5 for sentences in own]
    for theme, terms in house.TERMS.items():
        for term in terms:
            for sentences in draws.choices(own, weights, k=_COPIES):
                yield _with_aspect(draws.choice(sentences), term, theme)


def _opinion(pair: Pair) -> str:
    return pair.opinion.text.lower() if pair.opinion else ""


def _short_sentences(reviews: Sequence[Review]) -> Iterator[Review]:
    segmenter = Segmenter()
    for review in reviews:
        for words in segmenter.sentences(review):
            if len(words) <= _MOST_WORDS:
                sentence = review.excerpt(words[0].start, words[-1].end)
                if len(sentence.pairs or ()) == 1:
                    yield sentence


def _with_aspect(sentence: Review, term: str, theme: str) -> Review:
    (pair,) = sentence.pairs or ()
    old, opinion = pair.aspect, pair.opinion
    assert old and opinion
    text = sentence.text[: old.start] + term + sentence.text[old.end :]
    shift = (len(term) - len(old.text)) * (opinion.start > old.start)
    changed = replace(
        pair,
        aspect=Span.of(text, old.start, old.start + len(term)),
        opinion=Span.of(text, opinion.start + shift, opinion.end + shift),
        category=theme,
    )
    return replace(sentence, text=text).with_pairs([changed])
