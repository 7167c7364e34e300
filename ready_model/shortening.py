"""DMASTE marks phrases ("is really easy to clean"), where Fan marks the word that judges."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import regex

from paote_allennlp.data.records import Pair, Review, Span

_MIN_SHARE = 0.08
_WORD = regex.compile(r"\w+(?: ?'\w+)?")
_NEGATION = regex.compile(r"not?|never|nothing|without|cannot|hardly|barely|less|too|\w+n ?'t")
_ADVERB = regex.compile(r"\w+ly|well|long|like|fast")
_FILLERS = regex.compile(
    r"(?i)(?:(?:i|it|they|is|are|was|were|am|a|an|the|very|really|so|just|pretty) )*"
)


class Shortener:
    """Learns from labelled reviews how often each word is, alone, an opinion of each polarity."""

    def __init__(self, reviews: Sequence[Review]) -> None:
        self._words = Counter(w for review in reviews for w in _WORD.findall(review.text.lower()))
        self._opinions = Counter(
            (pair.opinion.text.lower(), polarity)
            for review in reviews
            for pair in review.pairs or ()
            if pair.opinion
            for polarity in {pair.polarity, None}
        )

    def __call__(self, pair: Pair) -> Pair:
        if not (phrase := pair.opinion):
            return pair
        start, end = self._core(pair, phrase.text)
        opinion = Span(phrase.start + start, phrase.start + end, phrase.text[start:end])
        return replace(pair, opinion=opinion)

    def _core(self, pair: Pair, phrase: str) -> tuple[int, int]:
        """The likeliest opinion word, with any negation. Without one, the phrase."""
        words = [*_WORD.finditer(phrase)]
        negations = [word for word in words if _NEGATION.fullmatch(word[0].lower())]

        def share(match: regex.Match[str]) -> float:
            word = match[0].lower()
            if not pair.aspect and _ADVERB.fullmatch(word):
                return 0.0  # "Clogs easily" needs its verb.
            polarity = None if negations else pair.polarity
            return self._opinions[word, polarity] / (self._words[word] + 2)

        best = max(words, key=share, default=None)
        if best and share(best) >= _MIN_SHARE and all(n.start() < best.start() for n in negations):
            return (*negations, best)[0].start(), best.end()
        return len(_FILLERS.findall(phrase)[0]), len(phrase)
