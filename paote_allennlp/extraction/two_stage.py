"""Builds the findings of models that tag terms first, and then each aspect's opinions."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from paote_allennlp.extraction.findings import Findings, Link, Term
from paote_allennlp.extraction.labels import LabelClasses
from paote_allennlp.records import Range

Aspects = Sequence[Sequence[Range]]
"""This lists the aspects of each window."""


def with_pairs(
    terms: Sequence[Findings], answer: Callable[[Aspects], Sequence[Findings]]
) -> list[Findings]:
    """Asks for the opinions of each aspect. A pair scores P(aspect) * P(opinion | aspect)."""
    scores = [{aspect.words: aspect.score for aspect in row.aspects} for row in terms]
    answers = answer([[*row] for row in scores])
    return [
        row._replace(links=[k._replace(score=prior[k.aspect] * k.score) for k in found.links])
        for row, prior, found in zip(terms, scores, answers, strict=True)
    ]


def tagged_answers(
    aspects: Aspects,
    tagged: Iterable[tuple[list[list[Term]], NDArray[np.float32]]],
    classes: LabelClasses,
) -> list[Findings]:
    """Links each aspect to the opinions that were tagged for it.

    `tagged` has each aspect's terms and label logits. An opinion's last word has its labels.
    """
    each = iter(tagged)
    return [
        Findings(
            links=[
                Link(aspect, words, score, classes.best(logits[words[1] - 1]))
                for aspect, ((opinions,), logits) in zip(asked, each, strict=False)
                for words, score in opinions
            ]
        )
        for asked in aspects
    ]
