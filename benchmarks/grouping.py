"""Scores the grouping of topics on the model-labelled pairs of wordings in grouping.tsv."""

from collections import Counter
from pathlib import Path

from paote_allennlp.report.edits import TopicEdits
from paote_allennlp.report.topics import group

if __name__ == "__main__":
    outcomes: Counter[tuple[str, str]] = Counter()
    for line in Path(__file__).with_suffix(".tsv").read_text().splitlines():
        one, other, label = line.split("\t")
        topics = group({one: 1, other: 2}, TopicEdits())
        outcomes["merged" if topics[one] == topics[other] else "kept apart", label] += 1
    for (outcome, label), count in sorted(outcomes.items()):
        print(f"{outcome}, and labelled {label}: {count}")
