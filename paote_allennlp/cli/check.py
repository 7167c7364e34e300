"""Count a dataset's labels, and list what would hold a model back."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from paote_allennlp.corpora import checks, datasets
from paote_allennlp.corpora.pool import sentence_keys
from paote_allennlp.text.segmenter import Segmenter
from paote_allennlp.text.windows import MAX_PIECES, Splitter


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", help="a labelled file, a dataset, or DATASET:SPLIT")
    parser.add_argument("--examples", type=int, default=10, help="cases to list of each problem")
    parser.add_argument("--max-span-width", type=int, default=8, help="the model's, in words")
    parser.add_argument("--language", default="en", help="a spaCy language code")


def run(args: Namespace) -> None:
    segmenter = Segmenter(args.language)
    # With no encoder named, a word counts as one piece.
    splitter = Splitter(segmenter, lambda _: 1, MAX_PIECES)
    limits = checks.ModelLimits(args.max_span_width, learns_implicit=True)
    seen: dict[str, set[str]] = {}
    for source in _sources(args.data):
        reviews = datasets.load(source)
        split = [splitter(review) for review in reviews]
        found = checks.problems(reviews, split, limits)
        keys = [sentence_keys([review], segmenter) for review in reviews]
        for other, known in seen.items():
            shared = checks.Problem(
                f"reviews share a sentence with {other}",
                "Keep each in one split, or the score will flatter the model",
            )
            found[shared] = [
                checks.place(review, number)
                for number, (review, own) in enumerate(zip(reviews, keys, strict=True), start=1)
                if own & known
            ]
        seen[source] = set().union(*keys)
        print(f"{source}: {checks.summary(reviews, split, limits)}")
        for problem, cases in found.items():
            if cases:
                print(f"  {checks.described(problem, cases, args.examples)}")


def _sources(data: str) -> list[str]:
    if datasets.is_one_file(Path(data)) or datasets.parse_source(data)[0] != data:
        return [data]
    splits = [split for split in ("train", "dev", "test") if datasets.locate(data, split)]
    if "train" in splits and "dev" not in splits:
        splits.insert(1, "dev")
    return [f"{data}:{split}" for split in splits or ["train"]]
