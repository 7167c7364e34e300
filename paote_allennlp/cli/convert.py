"""Turn an annotation tool's export into records, or predictions into pre-annotations."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from paote_allennlp.corpora import datasets
from paote_allennlp.corpora.formats import FORMATS, brat, doccano, jsonl, label_studio
from paote_allennlp.errors import DataError
from paote_allennlp.files.saving import atomic_folder, refuse_existing, refuse_to_overwrite
from paote_allennlp.records import Review

_TOOLS = {"label_studio": label_studio, "doccano": doccano, "brat": brat}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", help="a labelled file, a brat folder, or DATASET:SPLIT")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, help="a .jsonl file, or with --to a new folder"
    )
    parser.add_argument("--from", dest="format", choices=FORMATS, help="default: by the content")
    parser.add_argument("--to", choices=_TOOLS, help="write what this tool imports")
    parser.add_argument(
        "--least-sure", type=int, metavar="N", help="only the N reviews most worth labelling"
    )


def run(args: Namespace) -> None:
    refuse_to_overwrite(args.output, args.data)
    if args.to:
        refuse_existing(args.output)
    elif args.output.suffix.lower() != ".jsonl":
        raise DataError("the output's name must end in .jsonl, unless --to names a tool")
    reviews = datasets.load(args.data, args.format)
    if args.least_sure is not None:
        reviews = least_sure(reviews, args.least_sure)
    if args.to:
        reviews = [review for review in reviews if review.text.strip()]
        _write_folder(args.output, _TOOLS[args.to].files(reviews))
    else:
        jsonl.write(args.output, reviews)
    pairs = sum(len(review.pairs or ()) for review in reviews)
    print(f"Wrote {len(reviews):,} reviews and {pairs:,} pairs to {args.output}", file=sys.stderr)


def least_sure(reviews: Sequence[Review], count: int) -> list[Review]:
    """Distinct texts, by the pairs expected to be wrong, over the square root of the length.

    Without the root, the longest reviews would win; with the length itself, the shortest.
    """
    if count < 1:
        raise DataError("--least-sure needs a number above 0")

    def doubt(review: Review) -> float:
        wrong = sum(1 - pair.score for pair in review.pairs or () if pair.score is not None)
        return wrong / (1 + len(review.text)) ** 0.5

    return sorted({review.text: review for review in reviews}.values(), key=doubt, reverse=True)[
        :count
    ]


def _write_folder(folder: Path, files: dict[str, str]) -> None:
    with atomic_folder(folder) as draft:
        for name, content in files.items():
            # Half an emoji becomes one question mark, so that the offsets hold.
            (draft / name).write_bytes(content.encode(errors="replace"))
