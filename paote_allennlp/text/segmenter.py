"""Finds sentences and words by spaCy's rules, and locates them in the user's own text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from paote_allennlp.records import Review, Tokens
from paote_allennlp.text.breaks import LINE_END, sentence_ends
from paote_allennlp.text.cleaning import BREAK, clean

MAX_FORM_LENGTH = 64

_ABBREVIATIONS = (
    "oz. fl. lb. lbs. ft. qt. gal. pt. sq. cu. hr. hrs. min. mins. approx. incl. esp. vs. "
    "mr. mrs. ms. dr. st. jr."
)
_INFIXES = (
    r"\.{2,}|--+|[\u2013\u2014]",
    r'[;!?()\[\]{}<>"*|~=/]',
    r"(?<=\D)[,:]|[,:](?=\D)",
    # A full stop with its space missing, unless it belongs to a domain or a number.
    r"(?<=[^\W\d]{2})\.(?!(?:com|org|net|co|io|edu|gov)\b)(?=\w)|(?<=\d)\.(?=[^\W\d]{2})",
    r"[\u2190-\u2bff\U0001f000-\U0001faff]",
)
# spaCy's time grows with the square of a run without spaces, so a long run ends a passage.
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

    def __init__(self, language: str = "en") -> None:
        import spacy  # Here, so that commands which read no text need not wait for it.

        self.language = language
        nlp = spacy.blank(language)
        self._tokenizer = nlp.tokenizer
        self._sentencizer = nlp.add_pipe("sentencizer")
        if isinstance(self._tokenizer, spacy.tokenizer.Tokenizer):
            _adapt_to_reviews(nlp)

    def __reduce__(self) -> tuple[type["Segmenter"], tuple[str]]:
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
        return [_tidy(words) for words in found if words]

    def _split(self, original: str) -> Iterator[list[Word]]:
        text, starts, ends = clean(original)
        if self.language == "en" and (translation := _TRANSLATION.search(text)):
            part = slice(*translation.span(1))
            text, starts, ends = text[part], starts[part], ends[part]
        # Splitting the lower-cased text makes words and full stops the same in any letter case.
        lowered = text.replace("\u0130", "i").replace(LINE_END, " ").lower()
        for offset, end in _passages(text):
            passage = lowered[offset:end]
            for sentence in self._sentencizer(self._tokenizer(passage)).sents:
                places = [
                    (offset + token.idx, offset + token.idx + len(token))
                    for token in sentence
                    if not token.is_space
                ]
                yield [Word(text[a:b], starts[a], ends[b - 1]) for a, b in places]


def _adapt_to_reviews(nlp: Any) -> None:
    from spacy.util import compile_prefix_regex, compile_suffix_regex

    tokenizer, defaults = nlp.tokenizer, nlp.Defaults
    rules, tokenizer.rules = dict(tokenizer.rules), {}  # Or each change below would reload them.
    if nlp.lang == "en":
        rules |= {word: [{"ORTH": word}] for word in _ABBREVIATIONS.split()}
    # A hyphen that touches one word only is a bullet or a dash: "-Food- good".
    tokenizer.prefix_search = compile_prefix_regex([*defaults.prefixes, r"-(?=[^\W\d])"]).search
    tokenizer.suffix_search = compile_suffix_regex([*defaults.suffixes, r"(?<=[^\W\d])-"]).search
    tokenizer.infix_finditer = re.compile("|".join(_INFIXES)).finditer
    tokenizer.url_match = re.compile(r"https?://|www\.").match
    tokenizer.rules = rules


def _passages(text: str) -> Iterator[tuple[int, int]]:
    ends = (match.end() for rule in (_PASSAGE_END, _LONG_PASSAGE) for match in rule.finditer(text))
    return pairwise(sorted({0, *ends, *sentence_ends(text)}))


def _given(tokens: tuple[str, ...]) -> list[Word]:
    words = (
        Word(clean(token).text.replace(LINE_END, " ").strip(), start, start + len(token))
        for token, start in zip(tokens, Tokens(tokens).starts, strict=False)
    )
    return [word for word in words if word.form]


def _tidy(words: list[Word]) -> list[Word]:
    """Lowers shouted words and capitalises the first, for the sake of encoders that read case."""
    forms = [word.form[:MAX_FORM_LENGTH] for word in words]
    shouted = "".join(forms).isupper()
    forms = [f.lower() if f.isupper() and (shouted or len(f) > 3) else f for f in forms]
    forms = ["I" if form == "i" else form for form in forms]
    if forms[0].islower():
        forms[0] = forms[0].capitalize()
    return [Word(form, word.start, word.end) for form, word in zip(forms, words, strict=True)]
