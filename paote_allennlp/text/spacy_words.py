"""Finds words with spaCy's tokenizer for a language, adapted to the way reviews are typed."""

import re
from typing import Any

from paote_allennlp.records import Range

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


class SpacyWords:
    def __init__(self, language: str) -> None:
        import spacy  # Here, since it is slow to load and the ready models do without it.

        nlp = spacy.blank(language)
        self.tokenizer: Any = nlp.tokenizer
        if isinstance(self.tokenizer, spacy.tokenizer.Tokenizer):
            _adapt_to_reviews(nlp)

    def __call__(self, passage: str) -> list[Range]:
        return [(token.idx, token.idx + len(token)) for token in self.tokenizer(passage)]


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
