"""Loads the labelled reviews of a file, a folder or a benchmark that a user names."""

import hashlib
import os
import re
from pathlib import Path

from paote_allennlp.corpora import catalogue
from paote_allennlp.corpora.formats import read_labelled, wang
from paote_allennlp.errors import DataError
from paote_allennlp.records import Review

STARTER = Path(__file__).with_name("starter")
POOL_SIGN = "+"
_SPLIT_NAMES = {
    "train": {"train", "training"},
    "dev": {"dev", "val", "valid", "validation"},
    "test": {"test"},
}


def load(source: str, file_format: str | None = None, dev_share: float = 0.1) -> list[Review]:
    """Reads a labelled file, or `DATASET:SPLIT`. A dataset alone means its test split.

    A dataset without a dev split lends `dev_share` of its training reviews to one.
    """
    path = Path(source)
    if is_one_file(path):
        return read_labelled(path, file_format)
    dataset, split = parse_source(source)
    held_out = split != "test" and locate(dataset, "dev") is None
    wanted = "train" if held_out else split
    if (file := locate(dataset, wanted)) is None:
        raise DataError(f"{dataset} has no {wanted} file, such as {wanted}.jsonl")
    reviews = read_labelled(file, file_format)
    if not held_out:
        return reviews
    dev = _dev_texts(reviews, dev_share)
    return [review for review in reviews if (review.text in dev) == (split == "dev")]


def is_one_file(path: Path) -> bool:
    """Tells whether a path is one labelled file, or a brat or Wang folder that serves as one."""
    return path.is_file() or (path / wang.FILES[0]).is_file() or any(path.glob("*.ann"))


def parse_source(source: str) -> tuple[str, str]:
    """Splits `DATASET:SPLIT` in two. A dataset alone means its test split."""
    dataset, _, split = source.rpartition(":")
    return (dataset, split) if split in _SPLIT_NAMES else (source, "test")


def members(dataset: str) -> list[str]:
    """Returns the parts of a pool such as `a+b`, or else the one dataset."""
    return [dataset] if os.path.exists(dataset) else [*dict.fromkeys(dataset.split(POOL_SIGN))]


def convention(dataset: str) -> str:
    """Names the convention, or idea of a term, that a dataset follows.

    ASTE adds polarity to the pairs of Fan et al., and so shares their convention.
    """
    corpus = dataset.partition("/")[0] if dataset in catalogue.BENCHMARKS else dataset
    return "fan2019" if corpus == "aste_v2" else corpus


def locate(dataset: str, split: str) -> Path | None:
    """Returns the file or folder of a dataset's split, or `None` if there is no such split."""
    folder = STARTER if dataset == "starter" else Path(dataset)
    if is_one_file(folder):
        return folder if split == "train" else None
    if not folder.is_dir():
        if dataset in catalogue.BENCHMARKS:
            return catalogue.fetch(dataset, split)
        raise DataError(
            f"{dataset} is not there. A dataset is a labelled file, a folder with train, dev and "
            "test files, "
            f"or one of: starter, {', '.join(catalogue.BENCHMARKS)}"
        )
    files = sorted(
        file
        for file in folder.glob("[!.]*")
        if _SPLIT_NAMES[split] & set(re.split("[^a-z]+", file.name.lower()))
    )
    if len(files) > 1:
        names = ", ".join(file.name for file in files)
        raise DataError(f"{dataset} has several {split} files: {names}. Keep one")
    return files[0] if files else None


def _dev_texts(reviews: list[Review], share: float) -> set[str]:
    """Chooses dev texts by hash, so that neither the seed nor the file's order matters."""
    texts = sorted(
        {review.text for review in reviews},
        key=lambda text: hashlib.sha256(text.encode(errors="surrogatepass")).digest(),
    )
    if len(texts) < 2:
        raise DataError("a dataset without a dev file needs at least two training reviews")
    return set(texts[: max(1, round(share * len(texts)))])
