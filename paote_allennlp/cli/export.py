"""Turn an archive into a folder that runs fast, and without torch."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from paote_allennlp.cli.options import model_path
from paote_allennlp.export.sample import SAMPLE_SIZE


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("archive", type=model_path, help="a model.tar.gz of SpanMlt or MT-TSMSA")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a new folder")
    parser.add_argument(
        "--reviews",
        type=Path,
        help=f"a file whose first {SAMPLE_SIZE} reviews set the int8 ranges and check the export "
        "(default: English sentences from the starter corpus)",
    )
    parser.add_argument("--fp32", action="store_true", help="do not quantise to int8")


def run(args: Namespace) -> None:
    # Imported here, so that other commands start without torch.
    from paote_allennlp.export.folder import export

    size, reviews, agreement = export(args.archive, args.output, args.reviews, int8=not args.fp32)
    print(
        f"Wrote {args.output}, {size / 1e6:.1f} MB. In {reviews} reviews, "
        f"its pairs match the archive's {agreement.gold:,} with an F1 of {agreement.f1:.1%}."
    )
