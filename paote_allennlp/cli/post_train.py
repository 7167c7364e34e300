"""Adapt a pretrained encoder to a domain, by masked language modelling on its text."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from paote_allennlp.corpora.pool import pooled_sentences
from paote_allennlp.files.saving import refuse_existing


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", help="JSONL files of raw reviews, or DATASET:SPLIT")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a new folder")
    parser.add_argument("--encoder", default="google-bert/bert-base-uncased")
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)


def run(args: Namespace) -> None:
    refuse_existing(args.output)
    # Imported here, so that other commands start without torch.
    from paote_allennlp.recipes.post_training import post_train

    sentences, dropped = pooled_sentences(args.data)
    print(f"{len(sentences):,} distinct sentences; {dropped:,} more are in a test split.")
    losses = post_train(args.encoder, sentences, args.output, args.epochs, args.seed)
    print("Loss by epoch:", *(f"{loss:.2f}" for loss in losses))
    print(f"Train on it with PAOTE_ENCODER={args.output}")
