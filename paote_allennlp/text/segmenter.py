"""Finds sentences and words, and locates them in the user's own text."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

from paote_allennlp.records import Range, Review, Tokens
from paote_allennlp.text.breaks import LINE_END, sentence_ends
from paote_allennlp.text.cleaning import BREAK, clean
from paote_allennlp.text.english_words import RULES, english_words
from paote_allennlp.text.multilingual_words import (
    MULTILINGUAL,
    PLAIN_STOPS,
    Cutter,
    multilingual_words,
)
from paote_allennlp.text.spacy_words import SpacyWords

MAX_FORM_LENGTH = 64

_STOPS = frozenset(RULES["stops"])
# A tokenizer's time grows with the square of a run without spaces, so a long run ends a passage.
_PASSAGE_END = re.compile(rf"{BREAK}|\S{{200}}\w*|\Z")
# spaCy holds Python's lock for a whole passage, so a long one ends at a sure full stop.
_LONG_PASSAGE = re.compile(r".{10000}.*?(?:\w{7}[.!?] (?=\w)|\Z)", re.DOTALL)
# Google's exports hold a translation beside the original, before it or after it.
_TRANSLATION = re.compile(r"\(Translated by Google\)(.*?)(?:\(Original\)|\Z)", re.DOTALL)


class Word(NamedTuple):
    form: str
    """The model reads this form, which is clean and has tidy letter case."""
    start: int
    end: int


class Segmenter:
    """Splits reviews as the benchmarks are split: `built-in` is one word, `isn't` is two."""

    def __init__(self, language: str = "en", cut: Cutter | None = None) -> None:
        self.language = language
        own: dict[str, Callable[[str], list[Range]]] = {
            "en": english_words,
            MULTILINGUAL: partial(multilingual_words, cut=cut),
        }
        self._words = own.get(language) or SpacyWords(language)

    def __reduce__(self) -> tuple[type["Segmenter"], tuple[str]]:
        """A copy serves to count sentences, which do not depend on `cut`."""
        return Segmenter, (self.language,)

    def sentences(self, review: Review) -> list[list[Word]]:
        """Splits a review. Given words stay as they are, and end sentences where the text would."""
        if review.tokens is None:
            found = [*self._split(review.text)]
        elif review.is_one_sentence:
            found = [_given(review.tokens)]
        else:
            starts = [words[0].start for words in self._split(review.text) if words][1:]
            runs = groupby(_given(review.tokens), lambda word: bisect_right(starts, word.start))
            found = [[*words] for _, words in runs]
        return [_tidy(words, self.language) for words in found if words]

    def _split(self, original: str) -> Iterator[list[Word]]:
        text, starts, ends = clean(original)
        if self.language == "en" and (translation := _TRANSLATION.search(text)):
            part = slice(*translation.span(1))
            text, starts, ends = text[part], starts[part], ends[part]
        if self.language == MULTILINGUAL:
            text = text.translate(PLAIN_STOPS)
        # Splitting the lower-cased text makes words and full stops the same in any letter case.
        lowered = text.replace("\u0130", "i").replace(LINE_END, " ").lower()
        for offset, end in _passages(text):
            words: list[Word] = []
            has_stopped = False
            for a, b in self._words(lowered[offset:end]):
                form = text[(a := a + offset) : (b := b + offset)]
                # A sentence runs on through the punctuation that follows its stop.
                if form in _STOPS:
                    has_stopped = True
                elif has_stopped and not _is_punctuation(form):
                    yield words
                    words, has_stopped = [], False
                if not form.isspace():
                    words.append(Word(form, starts[a], ends[b - 1]))
            yield words


def _is_punctuation(form: str) -> bool:
    return all(unicodedata.category(character)[0] == "P" for character in form)


def _passages(text: str) -> Iterator[tuple[int, int]]:
    ends = (match.end() for rule in (_PASSAGE_END, _LONG_PASSAGE) for match in rule.finditer(text))
    return pairwise(sorted({0, *ends, *sentence_ends(text)}))


def _given(tokens: tuple[str, ...]) -> list[Word]:
    words = (
        Word(clean(token).text.replace(LINE_END, " ").strip(), start, start + len(token))
        for token, start in zip(tokens, Tokens(tokens).starts, strict=False)
    )
    return [word for word in words if word.form]


def _tidy(words: list[Word], language: str) -> list[Word]:
    """Lowers shouted words and capitalises the first, for the sake of encoders that read case."""
    is_shouted = "".join([word.form[:MAX_FORM_LENGTH] for word in words]).isupper()
    tidied = words.copy()
    for number, (form, start, end) in enumerate(words):
        if number and form.islower() and 1 < len(form) <= MAX_FORM_LENGTH:
            continue
        form = form[:MAX_FORM_LENGTH]
        if form.isupper() and (is_shouted or len(form) > 3):
            form = form.lower()
        if (form == "i" and language != MULTILINGUAL) or (not number and form.islower()):
            form = form.capitalize()
        tidied[number] = Word(form, start, end)
    return tidied
