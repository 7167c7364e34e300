"""Stores spaCy's rules for English words: `python -m scripts.english_rules`.

Stored models were trained on the words that these rules give, so the file should never change.
"""

import json
from typing import Any

from spacy.pipeline import Sentencizer
from spacy.symbols import ORTH

from paote_allennlp.text.english_words import RULES_FILE
from paote_allennlp.text.spacy_words import SpacyWords


def rules() -> dict[str, Any]:
    tokenizer = SpacyWords("en").tokenizer
    exceptions = {
        text: [part.get(ORTH) or part["ORTH"] for part in parts]
        for text, parts in sorted(tokenizer.rules.items())
        if text == text.lower()
    }
    tokenizer.rules = {}
    cut = ([token.text for token in tokenizer(text)] for text in exceptions)
    return {
        "credit": "From spaCy's English tokenizer and sentencizer (ExplosionAI, MIT licence)",
        "prefix": tokenizer.prefix_search.__self__.pattern,
        "suffix": tokenizer.suffix_search.__self__.pattern,
        "infix": tokenizer.infix_finditer.__self__.pattern,
        "url": tokenizer.url_match.__self__.pattern,
        "stops": sorted(Sentencizer.default_punct_chars),
        "exceptions": exceptions,
        "broken": [parts for parts in cut if len(parts) > 1],
    }


if __name__ == "__main__":
    RULES_FILE.write_text(json.dumps(rules()) + "\n")
