"""Does a model stay silent on sentences that hold no pair?"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from paote_allennlp.records import Review, Span
from paote_allennlp.text.segmenter import Segmenter


def silent_sentences(gold: Review, segmenter: Segmenter) -> list[Span]:
    """The sentences that no gold pair touches. A pair with no stated side touches them all."""
    if gold.pairs is None:
        return []
    found = segmenter.sentences(replace(gold, tokens=None))
    sentences = (Span.of(gold.text, words[0].start, words[-1].end) for words in found)
    return [s for s in sentences if any(map(str.isalnum, s.text)) and not _has_pair(s, gold)]


def invented(silent: Sequence[Span], predicted: Review) -> Iterable[bool]:
    """For each silent sentence, whether it was given a pair."""
    return (_has_pair(sentence, predicted) for sentence in silent)


def _has_pair(sentence: Span, review: Review) -> bool:
    stated = (pair.stated for pair in review.pairs or ())
    return any(not sides or any(map(sentence.overlaps, sides)) for sides in stated)
