"""Divides the multilingual corpus and raw texts into what is trained on, tuned on and tested on."""

import random
from collections.abc import Iterable, Mapping
from pathlib import Path

from paote_allennlp.corpora.pool import held_out_keys, sentence_keys, text_key, without_sentences
from paote_allennlp.records import Review
from paote_allennlp.text.multilingual_words import MULTILINGUAL
from paote_allennlp.text.segmenter import Segmenter
from ready_model import house
from ready_model import splits as english
from ready_model.raw import foreign_reviews, kind_of

LANGUAGES = sorted(folder.name for folder in (house.CORPUS / "languages").iterdir())
PEOPLES_SETS = ("opener_es", "polish/hotels", "polish/products", "portuguese")
"""Neither their labels nor their text is trained on."""

_DEV_OF_A_LANGUAGE = 50
_ENGLISH, _ENGLISH_LATER = 9_000, 11_000
_UNLABELLED = 22_000


def splits(data: Path) -> english.Splits:
    """A text that is tuned or tested on in one language is dropped in all, English too."""
    raw, segmenter, draws = foreign_reviews(data), Segmenter(MULTILINGUAL), random.Random(1)

    def labels(code: str, *parts: str) -> list[Review]:
        return [review for part in parts for review in house.in_language(code, part, raw)]

    tests = [review for code in LANGUAGES for review in labels(code, "test")]
    tested = held_out_keys(PEOPLES_SETS, segmenter)
    tested |= sentence_keys(with_translations(tests, raw), segmenter)
    dev, train, later = [], [], []
    for code in LANGUAGES:
        first, _ = without_sentences(labels(code, "real", "written"), tested, segmenter)
        dev += draws.sample(first, _DEV_OF_A_LANGUAGE)
        train += labels(code, "real*", "written*")
        later += labels(code, "later*")
    held_out = tested | sentence_keys(with_translations(dev, raw), segmenter)

    used = {text_key(review.text) for review in (*train, *later)}
    unused = {text_key(r.text): r for r in raw.values() if kind_of(r) in LANGUAGES}
    unlabelled = [review for key, review in unused.items() if key not in used]
    english_parts = english.splits(data)
    in_english = draws.sample(english_parts.train, _ENGLISH + _ENGLISH_LATER)

    def kept(reviews: list[Review]) -> list[Review]:
        return without_sentences(draws.sample(reviews, len(reviews)), held_out, segmenter)[0]

    return english.Splits(
        train=kept(train + in_english[:_ENGLISH]),
        later=kept(later + in_english[_ENGLISH:] + english_parts.made),
        made=[],
        dev=draws.sample(dev, len(dev)),
        unlabelled=kept(unlabelled)[:_UNLABELLED],
    )


def with_translations(reviews: Iterable[Review], raw: Mapping[str, Review]) -> list[Review]:
    given = [*reviews]
    sources = (raw[review.fields["id"]] for review in given if review.fields["id"] in raw)
    shared = {source.fields["parallel"] for source in sources if "parallel" in source.fields}
    return [*given, *(r for r in raw.values() if r.fields.get("parallel") in shared)]
