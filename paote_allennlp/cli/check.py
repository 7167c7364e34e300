"""Count a dataset's labels, and list what would hold a model back."""

from argparse import ArgumentParser, Namespace

from paote_allennlp.corpora.dataset_check import MAX_SPAN_WIDTH, check_dataset


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", help="a labelled file, a dataset, or DATASET:SPLIT")
    parser.add_argument("--examples", type=int, default=10, help="cases to list of each problem")
    parser.add_argument(
        "--max-span-width", type=int, default=MAX_SPAN_WIDTH, help="the model's, in words"
    )
    parser.add_argument("--language", default="en", help="a spaCy language code")


def run(args: Namespace) -> None:
    for source, check in check_dataset(args.data, args.max_span_width, args.language):
        print(f"{source}: {check.summary}")
        for problem, cases in check.problems.items():
            print(f"  {problem.describe(cases, args.examples)}")
