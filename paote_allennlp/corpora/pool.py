"""Pools several sources, and leaves out every sentence that a model will be scored on."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from paote_allennlp.corpora import datasets
from paote_allennlp.corpora.catalogue import BENCHMARKS
from paote_allennlp.errors import DataError
from paote_allennlp.files.inputs import read_whole
from paote_allennlp.records import Review
from paote_allennlp.text.segmenter import Segmenter, Word

logger = logging.getLogger(__name__)

Loader = Callable[[str], list[Review]]


def pooled_labels(
    members: Sequence[str], split: str, load: Loader, segmenter: Segmenter
) -> Iterator[tuple[str, list[Review]]]:
    """Yields the convention and the reviews of each member of a pool.

    A later member that is a file adds training data, in the convention of the member before it. The
    datasets that share the first one's convention make up the dev and test splits.
    """
    named = [members[0], *(member for member in members[1:] if not Path(member).is_file())]
    scored = [m for m in named if datasets.convention(m) == datasets.convention(members[0])]
    tests = held_out_keys(named, segmenter) if split != "test" else frozenset()
    devs = {m: sentence_keys(load(f"{m}:dev"), segmenter) for m in scored if split == "train"}
    convention = ""
    for member in members if split == "train" else scored:
        convention = datasets.convention(member) if member in named else convention
        banned = tests.union(*(keys for name, keys in devs.items() if name != member))
        source = f"{member}:{split}" if member in named else member
        reviews, dropped = without_sentences(load(source), banned, segmenter)
        if dropped:
            logger.warning("%s: %d sentences are in a dev or test split", source, dropped)
        yield convention, reviews


def pooled_sentences(sources: Sequence[str], scored: Sequence[str] = ()) -> tuple[list[str], int]:
    """Returns the distinct sentences as spaced words, and how many more were test sentences.

    The test splits are those of the datasets among `sources` and `scored`.
    """
    segmenter = Segmenter()
    named = [datasets.parse_source(s)[0] for s in (*sources, *scored) if not Path(s).is_file()]
    banned = held_out_keys(named, segmenter)
    pool = {
        text_key(sentence): sentence
        for source in sources
        for review in (
            read_whole(Path(source)) if Path(source).is_file() else datasets.load(source)
        )
        for sentence in map(_joined, _sentences(review, segmenter))
    }
    pool.pop("", None)
    kept = [sentence for key, sentence in pool.items() if key not in banned]
    if not kept:
        raise DataError("no text is left; name a dataset's training split as DATASET:train")
    return kept, len(pool) - len(kept)


def held_out_keys(names: Iterable[str], segmenter: Segmenter) -> frozenset[str]:
    """Returns the keys of the sentences in the test splits of the named datasets.

    The benchmarks share sentences, so naming any of them brings in the test splits of all.
    """
    named = set(names)
    if named & BENCHMARKS.keys():
        named |= BENCHMARKS.keys()
    tested = (name for name in named if datasets.locate(name, "test"))
    texts = frozenset(review.text for name in tested for review in datasets.load(name))
    return _keys_of_texts(texts, segmenter)


@lru_cache(maxsize=1)  # A pool's train and dev splits leave out the same test sentences.
def _keys_of_texts(texts: frozenset[str], segmenter: Segmenter) -> frozenset[str]:
    return frozenset(sentence_keys(map(Review, texts), segmenter))


def sentence_keys(reviews: Iterable[Review], segmenter: Segmenter) -> set[str]:
    """Returns the `text_key` of each whole review, and of each of its sentences."""
    texts = (t for r in reviews for t in (r.text, *map(_joined, _sentences(r, segmenter))))
    return {*map(text_key, texts)} - {""}


def without_sentences(
    reviews: Iterable[Review], banned: Set[str], segmenter: Segmenter
) -> tuple[list[Review], int]:
    """Cuts the banned sentences out of the reviews, and counts them.

    What stands before or after a banned sentence stays, with the labels that lie within it.
    """
    kept, dropped = [], 0
    for review in reviews:
        sentences = _sentences(review, segmenter)
        whole = text_key(review.text) in banned
        is_banned = [whole or text_key(_joined(words)) in banned for words in sentences]
        dropped += sum(is_banned)
        if not any(is_banned):
            kept.append(review)
        # A pair with no stated side could belong to any sentence.
        elif all(pair.stated for pair in review.pairs or ()):
            for cut, run in groupby(zip(is_banned, sentences, strict=True), lambda both: both[0]):
                words = [word for _, sentence in run for word in sentence]
                kept += [] if cut else [review.excerpt(words[0].start, words[-1].end)]
    return kept, dropped


def _sentences(review: Review, segmenter: Segmenter) -> list[list[Word]]:
    return segmenter.sentences(replace(review, tokens=None))


def _joined(words: Iterable[Word]) -> str:
    return " ".join(word.form for word in words)


def text_key(text: str) -> str:
    """Reduces a text to its lower-cased letters and digits, by which texts are compared."""
    return "".join(filter(str.isalnum, text.lower()))
