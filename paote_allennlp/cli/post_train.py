"""Adapt a pretrained encoder to a domain, by masked language modelling on its text."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from paote_allennlp.recipes.post_training import ENCODER, EPOCHS, SEED, post_train


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", help="JSONL files of raw reviews, or DATASET:SPLIT")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a new folder")
    parser.add_argument("--encoder", default=ENCODER)
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    parser.add_argument("--seed", type=int, default=SEED)


def run(args: Namespace) -> None:
    losses = post_train(args.data, args.output, args.encoder, args.epochs, args.seed)
    print("Loss by epoch:", *(f"{loss:.2f}" for loss in losses))
    print(f"Train on it with PAOTE_ENCODER={args.output}")
