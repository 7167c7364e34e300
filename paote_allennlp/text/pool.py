"""Pools the text of several sources, less every sentence of a test split."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from paote_allennlp.data import datasets
from paote_allennlp.data.catalogue import BENCHMARKS
from paote_allennlp.data.files import DataError
from paote_allennlp.data.formats import jsonl
from paote_allennlp.data.records import Review
from paote_allennlp.text.segmenter import Segmenter


def pooled_sentences(sources: Sequence[str]) -> tuple[list[str], int]:
    """The distinct sentences, and the number that were dropped.

    The benchmarks share sentences, so naming any of them drops the test sentences of them all.
    """
    named = {datasets.parse_source(source)[0] for source in sources if not Path(source).is_file()}
    if named & BENCHMARKS.keys():
        named |= BENCHMARKS.keys()
    tests = [r for name in named if datasets.locate(name, "test") for r in datasets.load(name)]
    reviews = [
        review
        for source in sources
        for review in (
            jsonl.read_raw(Path(source)) if Path(source).is_file() else datasets.load(source)
        )
    ]
    segmenter = Segmenter()
    banned = {_key(text) for text in (*(r.text for r in tests), *_sentences(segmenter, tests))}
    pool = {_key(sentence): sentence for sentence in _sentences(segmenter, reviews)}
    pool.pop("", None)
    kept = [sentence for key, sentence in pool.items() if key not in banned]
    if not kept:
        raise DataError("no text is left; name a dataset's training split as DATASET:train")
    return kept, len(pool) - len(kept)


def _sentences(segmenter: Segmenter, reviews: Iterable[Review]) -> Iterator[str]:
    for review in reviews:
        for words in segmenter.sentences(replace(review, tokens=None)):
            yield " ".join(word.form for word in words)


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
