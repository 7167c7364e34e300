"""Checks and times everything on a GPU, in one run: `python -m benchmarks.gpu REVIEWS`.

The three models train and predict, and their pairs are compared with a CPU's. Then it times
training, and the ready model on a large file. Without a GPU, `--tiny` tries the same steps.
"""

import argparse
import shutil
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks import speed
from paote_allennlp.corpora.formats import jsonl
from paote_allennlp.evaluation.scoring import Counts, is_near, match_pairs
from paote_allennlp.export.folder import MIN_AGREEMENT
from paote_allennlp.extraction.manifest import ARCHIVE
from paote_allennlp.files.inputs import read_whole
from paote_allennlp.files.text_files import numbered_lines
from paote_allennlp.records import Review

_MODELS = ("spanmlt", "tsmsa", "mt_tsmsa")
_COMPARED = 2_000


def agreement(one: Path, other: Path) -> float:
    """Compares the pairs of two extractions, as far as the shorter goes."""
    both = zip(jsonl.read(one), jsonl.read(other), strict=False)
    return sum((match_pairs(a.pairs or (), b.pairs or (), is_near) for a, b in both), Counts()).f1


def trained_agreement(config: Path, dataset: str, epochs: int, scratch: Path) -> float:
    """Trains a config, and compares what its archive predicts on the GPU and on the CPU."""
    run, changes = scratch / config.stem, f'{{"trainer.num_epochs": {epochs}}}'
    speed.timed("allennlp", "train", config, "-s", run, "-o", changes, PAOTE_DATASET=dataset)
    predict = "predict", run / ARCHIVE, f"{dataset}:dev", "--use-dataset-reader", "--output-file"
    speed.timed("allennlp", *predict, run / "gpu.jsonl")
    speed.timed("allennlp", *predict, run / "cpu.jsonl", CUDA_VISIBLE_DEVICES="")
    return agreement(run / "gpu.jsonl", run / "cpu.jsonl")


def ready_agreement(source: Path, rows: int, scratch: Path) -> float:
    """Times the ready model on a file of this many rows, and compares its start with a CPU's."""
    texts = [*islice(cycle(review.text for review in read_whole(source)), rows)]
    large, small = scratch / "large.jsonl", scratch / "small.jsonl"
    jsonl.write(large, map(Review, texts))
    small.write_text("".join(f"{line}\n" for _, line in islice(numbered_lines(large), _COMPARED)))
    seconds, _ = speed.timed("paote", "extract", large, "-o", scratch / "gpu.jsonl")
    speed.timed("paote", "extract", small, "-o", scratch / "cpu.jsonl", CUDA_VISIBLE_DEVICES="")
    print(f"ready model: {sum(len(text.split()) for text in texts) / seconds:,.0f} words/s")
    return agreement(scratch / "gpu.jsonl", scratch / "cpu.jsonl")


def main(reviews: Path, is_tiny: bool, scratch: Path) -> None:
    folder, dataset = (
        ("fixtures", "fixtures/reviews") if is_tiny else ("training_config", "starter")
    )
    configs = [Path(folder, f"{name}.jsonnet") for name in _MODELS]
    shares = {c.stem: trained_agreement(c, dataset, 60 if is_tiny else 3, scratch) for c in configs}
    shares["ready model"] = ready_agreement(reviews, 200 if is_tiny else 600_000, scratch)
    for name, share in shares.items():
        print(f"{name}: {share:.1%} of the pairs match the CPU's")
    if not is_tiny:
        for _, ours, bare, _ in speed.train(dataset, configs[:1], scratch, epochs=10):
            print(f"training spanmlt: {ours:,.0f} words/s, {ours / bare:.2f}x the plain loop")
    if min(shares.values()) < MIN_AGREEMENT:
        sys.exit("error: the GPU and the CPU disagree")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path, help="at least 20,000 different raw reviews")
    parser.add_argument("--tiny", action="store_true", help="use the test fixtures' models")
    args = parser.parse_args()
    if not (args.tiny or shutil.which("nvidia-smi")):
        sys.exit("error: this machine has no NVIDIA GPU")
    with tempfile.TemporaryDirectory() as temporary:
        main(args.reviews, args.tiny, Path(temporary))
