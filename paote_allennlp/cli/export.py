"""Turn an archive into a folder that runs fast, and without torch."""

from argparse import ArgumentParser, Namespace
from itertools import islice
from pathlib import Path

from paote_allennlp.corpora import datasets
from paote_allennlp.files.inputs import read_whole
from paote_allennlp.files.saving import refuse_existing

_REVIEWS = 200


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("archive", type=Path, help="a model.tar.gz of SpanMlt or MT-TSMSA")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a new folder")
    parser.add_argument(
        "--reviews",
        type=Path,
        help=f"a file whose first {_REVIEWS} reviews set the int8 ranges and check the export "
        "(default: English sentences from the starter corpus)",
    )
    parser.add_argument("--fp32", action="store_true", help="do not quantise to int8")


def run(args: Namespace) -> None:
    refuse_existing(args.output)
    if args.reviews:
        reviews = list(islice(read_whole(args.reviews), _REVIEWS))
    else:
        reviews = datasets.load("starter:dev") + datasets.load("starter:test")
    # Imported here, so that other commands start without torch.
    from paote_allennlp.export.folder import export

    agreement = export(args.archive, args.output, reviews, int8=not args.fp32)
    size = sum(file.stat().st_size for file in args.output.rglob("*"))
    print(
        f"Wrote {args.output}, {size / 1e6:.1f} MB. In {len(reviews)} reviews, "
        f"its pairs match the archive's {agreement.gold:,} with an F1 of {agreement.f1:.1%}."
    )
