"""Fine-tunes the ready model on samples of a domain that it never saw, and prints a table."""

import argparse
import random
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmarks.speed import timed
from paote_allennlp.corpora import datasets
from paote_allennlp.corpora.formats import jsonl
from paote_allennlp.loading import Extractor
from ready_model.scoring import scores

UNSEEN = "dmaste/fashion"


def fine_tuned(size: int, sample: int, config: Path, split: str) -> tuple[float, float]:
    """Fine-tunes on one sample, and returns the exact triplet F1 and the seconds of training."""
    reviews = random.Random(sample).sample(datasets.load(f"{UNSEEN}:train"), size)
    with tempfile.TemporaryDirectory() as folder:
        labels, run = Path(folder, "labels.jsonl"), Path(folder, "run")
        jsonl.write(labels, (replace(review, tokens=None) for review in reviews))
        seconds, _ = timed("allennlp", "train", config, "-s", run, PAOTE_DATASET=str(labels))
        figures = scores(Extractor.load(run / "model.tar.gz"), datasets.load(f"{UNSEEN}:{split}"))
    return figures["triplet"], seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", type=Path, default="training_config/fine_tune.jsonnet")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--sizes", type=int, nargs="+", default=[20, 50, 200])
    args = parser.parse_args()
    before = scores(Extractor.load(), datasets.load(f"{UNSEEN}:{args.split}"))
    print(f"| 0 | {before['triplet']:.1f} | | |")
    for size in args.sizes:
        runs = (fine_tuned(size, sample, args.config, args.split) for sample in (1, 2, 3))
        f1, seconds = zip(*runs, strict=True)
        each = ", ".join(f"{score:.1f}" for score in f1)
        print(f"| {size} | {fmean(f1):.1f} | {each} | {max(seconds):.0f} |", flush=True)
