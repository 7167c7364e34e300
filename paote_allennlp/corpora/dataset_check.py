"""Checks each split of a dataset, and finds the sentences that two splits share."""

from collections.abc import Iterator
from pathlib import Path

from paote_allennlp.corpora import datasets
from paote_allennlp.corpora.checks import LabelCheck, ModelLimits, Problem, check_labels, place_of
from paote_allennlp.corpora.pool import sentence_keys
from paote_allennlp.text.segmenter import Segmenter
from paote_allennlp.text.windows import MAX_PIECES, Splitter

MAX_SPAN_WIDTH = 8


def check_dataset(
    data: str, max_span_width: int = MAX_SPAN_WIDTH, language: str = "en"
) -> Iterator[tuple[str, LabelCheck]]:
    """Yields the name of each split, with its `summary` and its `problems`, as `paote check` does.

    Args:
        data: A labelled file, a dataset, or `DATASET:SPLIT`.
        max_span_width: The most words that the model allows in a term.
        language: The spaCy code of the language that the reviews are in.
    """
    segmenter = Segmenter(language)
    # With no encoder named, a word counts as one piece.
    splitter = Splitter(segmenter, lambda _: 1, MAX_PIECES)
    limits = ModelLimits(max_span_width, learns_implicit=True)
    sources = _sources(data)
    earlier: dict[str, set[str]] = {}
    for source in sources:
        reviews = datasets.load(source)
        check = check_labels(reviews, [splitter(review) for review in reviews], limits)
        if len(sources) > 1:
            keys = [sentence_keys([review], segmenter) for review in reviews]
            for other, other_keys in earlier.items():
                if shared := [i for i, own in enumerate(keys) if own & other_keys]:
                    check.problems[_leak_into(other)] = [
                        place_of(reviews[i], i + 1) for i in shared
                    ]
            earlier[source] = set().union(*keys)
        yield source, check


def _leak_into(source: str) -> Problem:
    return Problem(
        f"reviews share a sentence with {source}",
        "Keep each in one split, or the score will flatter the model",
    )


def _sources(data: str) -> list[str]:
    if datasets.is_one_file(Path(data)) or datasets.parse_source(data)[0] != data:
        return [data]
    splits = [split for split in ("train", "dev", "test") if datasets.locate(data, split)]
    if "train" in splits and "dev" not in splits:
        splits.insert(1, "dev")
    return [f"{data}:{split}" for split in splits or ["train"]]
