"""Finds the sentences on which any predicted pair would be an invention."""

from dataclasses import replace

from paote_allennlp.records import Review, Span
from paote_allennlp.text.segmenter import Segmenter


def sentences_without_pairs(gold: Review, segmenter: Segmenter) -> list[Span]:
    """Returns the sentences that no gold pair touches."""
    if gold.pairs is None:
        return []
    found = segmenter.sentences(replace(gold, tokens=None))
    sentences = (Span.of(gold.text, words[0].start, words[-1].end) for words in found)
    return [s for s in sentences if any(map(str.isalnum, s.text)) and not has_pair(s, gold)]


def has_pair(sentence: Span, review: Review) -> bool:
    """Tells whether a pair touches the sentence. A pair with no stated side touches them all."""
    stated = (pair.stated for pair in review.pairs or ())
    return any(not sides or any(map(sentence.overlaps, sides)) for sides in stated)
