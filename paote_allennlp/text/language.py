"""Tells which language a review is in.

Lists of the words that reviews use settle most texts at once, even very short ones. py3langid knows
many more languages, but is slow to load, so it is asked only where the lists leave doubt.
"""

import json
import re
from collections.abc import Iterable
from functools import cache
from itertools import islice
from math import log
from pathlib import Path

import regex

from paote_allennlp.records import UNSPACED
from paote_allennlp.text.multilingual_words import MULTILINGUAL

COMMON_WORDS = Path(__file__).with_name("common_words.json")
"""This holds each language's words, the commonest first. `ready_model.common_words` writes it."""

_ALPHABETS = {
    **{"en": "a-zé", "de": "a-zäöüßé", "es": "a-záéíñóúüºª", "fr": "a-zàâçéèêëîïôùûœ"},
    **{"it": "a-zàèéìòù", "nl": "a-zéèëïó", "pl": "a-ząćęłńóśźż", "pt": "a-záàâãçéêíóôõúºª"},
    **{"ru": "a-zа-яё", "zh": r"a-z\p{Han}", "ja": f"a-z{UNSPACED}"},  # noqa: RUF001
}
LANGUAGES = tuple(_ALPHABETS)
"""The ready models read these."""

_WORD = regex.compile(rf"[{UNSPACED}]|[^\W\d_{UNSPACED}]+")
_NOT_RUSSIAN = regex.compile(r"[\p{Cyrillic}--[\u0430-\u044f\u0451]]", regex.VERSION1)
_LETTER = re.compile(r"[^\W\d_]")
_WORDS = 60
# Common in English reviews, and no ordinary word of the other large languages.
_ENGLISH = frozenset(
    """the and were with this that these very not n't but they their you it have our too
    would could from there when what which because only than really never does
    good great nice better love loved amazing awesome delicious tasty lovely friendly fresh
    beautiful wonderful worst awful poor cold bland dry slow dirty cheap salty overcooked
    works ordered tried try""".split()  # noqa: SIM905
)
_ENGLISH_SHARE = 1 / 7
# The rest are log-odds, or serve to make them.
_RAREST, _COMMONEST = 60_000, 10
_ENGLISH_LEAD = 3
_UNLISTED_LAG = 12
_SURE_MARGIN = 20
_UNKNOWN_WORDS, _UNKNOWN_SHARE = 2, 0.4


def language_of(forms: Iterable[str], own: str = "en") -> str | None:
    """Returns the ISO 639-1 code for the first words of a text, or `None` if it has no word.

    In doubt it is `own`, the language of the model, which for a multilingual one is English.
    """
    first = [*islice((form.lower() for form in forms if _LETTER.search(form)), _WORDS)]
    if not (text := " ".join(first)):
        return None
    if own not in ("en", MULTILINGUAL):
        scores = _by_letters(text)
        best = max(scores, key=scores.__getitem__)
        return best if scores[best] - scores.get(own, scores[best]) > _SURE_MARGIN else own
    # English words around a foreign name, such as a dish's, settle that a text is English.
    length = len(first) if text.isascii() else min(len(words_in(text)), _WORDS)
    if sum(map(_ENGLISH.__contains__, first)) >= _ENGLISH_SHARE * length:
        return "en"
    return _by_words(words_in(text)[:_WORDS], text)


def _by_words(words: list[str], text: str) -> str:
    scores = {code: sum(odds.get(word, 0) for word in words) for code, odds in _odds().items()}
    scores["en"] += _ENGLISH_LEAD
    best = max(scores, key=scores.__getitem__)
    unknown = sum(word not in _odds()[best] for word in words)
    has_strange_letters = regex.search(f"[^{_ALPHABETS[best]}]", "".join(words))
    if unknown <= max(_UNKNOWN_WORDS, _UNKNOWN_SHARE * len(words)) and not has_strange_letters:
        return best
    # A language without a list is taken to know the words nearly as well as the best with one.
    unlisted = scores[best] - (0 if has_strange_letters else _UNLISTED_LAG)
    letters = _by_letters(text)
    if _NOT_RUSSIAN.search(text):
        del letters["ru"]
    return max(letters, key=lambda code: letters[code] + scores.get(code, unlisted))


def is_read_by(own: str, language: str | None) -> bool:
    """Tells whether a model of the language `own` reads a review in `language`."""
    return language in (None, *(LANGUAGES if own == MULTILINGUAL else [own]))


def name_of_language(code: str) -> str:
    from babel import Locale  # Here, since most runs name no language.

    return Locale("en").languages.get(code, code)


def words_in(text: str) -> list[str]:
    """Each Chinese or Japanese character counts as a word."""
    return _WORD.findall(text)


@cache
def _odds() -> dict[str, dict[str, float]]:
    """By Zipf's law, a word's rank tells how much likelier it is than one that is not listed."""
    lists = {code: words.split() for code, words in json.loads(COMMON_WORDS.read_bytes()).items()}
    ranks = range(_COMMONEST, _COMMONEST + max(map(len, lists.values())))
    odds = [log(_RAREST / rank) for rank in ranks]
    return {code: dict(zip(words, odds, strict=False)) for code, words in lists.items()}


def _by_letters(text: str) -> dict[str, float]:
    import py3langid

    ranked = py3langid.rank(text.encode(errors="replace"))
    return {code: max(score, -1e9) for code, score in ranked if len(code) == 2}
