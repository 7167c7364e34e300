"""Scores a model as the TSMSA authors do: `python -m benchmarks.protocols ARCHIVE DATASET`.

Each row of the table adds one difference between their scoring (fengyh3/TSMSA) and ours. The model
is the same in every row, so this cannot show what training on their copy of the data would add.
"""

import argparse
import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from paote_allennlp import Extractor
from paote_allennlp.corpora import datasets
from paote_allennlp.evaluation.scoring import Counts
from paote_allennlp.records import Review, Span, distinct

Key = Callable[[Span, Span], Hashable]

# Their reader joins such a word to the one before it, and drops its tag.
_CLITIC = r"(?:n't|'(?:re|s|ll|d|ve|m|have))\b"


def as_string(term: Span) -> str:
    return re.sub(rf"^{_CLITIC} | {_CLITIC}$", "", term.text.lower())


KEYS: dict[str, Key] = {
    "Ours: both terms by position": lambda aspect, opinion: (aspect, opinion),
    "By lower-cased strings": lambda aspect, opinion: (as_string(aspect), as_string(opinion)),
    "And by an opinion's first word": lambda a, o: (as_string(a), as_string(o).split()[0]),
}


def f1(gold: Sequence[Review], found: Sequence[Review], key: Key) -> float:
    total = Counts()
    for reviews in zip(gold, found, strict=True):
        wanted, given = (
            Counter(key(p.aspect, p.opinion) for p in r.pairs or () if p.aspect and p.opinion)
            for r in reviews
        )
        total += Counts((wanted & given).total(), given.total(), wanted.total())
    return 100 * total.f1


def main(archive: str, dataset: str) -> None:
    extractor, gold = Extractor.load(archive), datasets.load(f"{dataset}:test")
    paired = [replace(r, aspects=distinct(p.aspect for p in r.pairs or ())) for r in gold]
    tasks = {"TOWE": gold, "TOWE, of the aspects that have an opinion": paired}
    if not extractor.backend.needs_aspects:
        tasks["Pairs"] = [replace(review, aspects=None) for review in gold]
    found = [[*extractor.stream(reviews)] for reviews in tasks.values()]
    print("| Scoring |", *(f"{task} |" for task in tasks))
    for name, key in KEYS.items():
        print(f"| {name} |", *(f"{f1(gold, own, key):.2f} |" for own in found))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive")
    parser.add_argument("dataset")
    main(**vars(parser.parse_args()))
