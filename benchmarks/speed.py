"""Times prediction and training against bare torch, side by side: `python -m benchmarks.speed`."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from more_itertools import chunked

from paote_allennlp.corpora import datasets
from paote_allennlp.files.inputs import read_whole
from paote_allennlp.records import Review
from paote_allennlp.text.segmenter import Segmenter

BERT = "google-bert/bert-base-uncased"
_BASELINE_SENTENCES = 512


def bare_words_a_second(
    reviews: Sequence[Review], encoder: str, batch_size: int, train: bool
) -> float:
    """Times the encoder alone in fp32, on a sample of length-sorted batches, tokenized ahead."""
    # Imported only now: a child's peak memory is never reported as less than its parent's.
    import torch
    from transformers import AutoModel, AutoTokenizer, BatchEncoding

    device = "cuda" if torch.cuda.is_available() else "cpu"
    segmenter = Segmenter()
    texts = [r.text[s[0].start : s[-1].end] for r in reviews for s in segmenter.sentences(r)]
    tokenizer, model = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder)
    texts.sort(key=lambda text: len(tokenizer.tokenize(text)))
    stride = max(1, len(texts) // _BASELINE_SENTENCES)
    batches = list(chunked(texts, batch_size))[stride // 2 :: stride]
    inputs = [tokenizer(b, padding=True, truncation=True, return_tensors="pt") for b in batches]
    optimizer = torch.optim.AdamW(model.to(device).train(train).parameters(), lr=1e-5)

    def step(batch: BatchEncoding) -> None:
        with torch.set_grad_enabled(train):
            hidden = model(**batch.to(device)).last_hidden_state
        if train:
            hidden.square().mean().backward()
            optimizer.step()
            optimizer.zero_grad()
        hidden[0, 0, 0].item()  # Waits for a GPU.

    step(inputs[0])
    start = time.perf_counter()
    for batch in inputs:
        step(batch)
    return sum(len(text.split()) for b in batches for text in b) / (time.perf_counter() - start)


def timed(
    program: str, *arguments: str | Path, strict: bool = True, **variables: str
) -> tuple[float, float]:
    """Runs a command of this environment, and returns its seconds and its peak memory in GB."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [Path(sys.executable).with_name(program), *arguments],
        env=os.environ | {"ALLENNLP_LOG_LEVEL": "ERROR"} | variables,
        stdout=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status and strict:
        sys.exit(f"{program} {arguments[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9


def predict(
    source: Path, models: list[Path], scratch: Path
) -> Iterator[tuple[Path, float, float, float]]:
    """Times an archive through `allennlp predict`, and a folder through `paote extract`."""
    output = scratch / "out.jsonl"
    runs = [
        timed("paote", "extract", source, "--model", model, "-o", output)
        if model.is_dir()
        else timed("allennlp", "predict", model, source, "--output-file", output)
        for model in models
    ]
    reviews = list(read_whole(source))
    bare = bare_words_a_second(reviews, BERT, batch_size=32, train=False)
    for model, (seconds, memory) in zip(models, runs, strict=True):
        yield model, _words(reviews) / seconds, bare, memory


def train(
    dataset: str, configs: list[Path], scratch: Path, epochs: int = 2
) -> Iterator[tuple[Path, float, float, float]]:
    """Times the epochs after the first, with their validation and the checkpoints between."""
    runs = []
    for number, config in enumerate(configs):
        folder = scratch / str(number)
        command = (
            "train",
            config,
            "-s",
            folder,
            "-o",
            json.dumps({"trainer.num_epochs": epochs, "trainer.patience": None}),
        )
        _, memory = timed("allennlp", *command, PAOTE_DATASET=dataset, PAOTE_ENCODER=BERT)
        first, last = (
            Path(folder, f"metrics_epoch_{epoch}.json").stat().st_mtime for epoch in (0, epochs - 1)
        )
        runs.append(
            (
                json.loads((folder / "config.json").read_text()),
                (last - first) / (epochs - 1),
                memory,
            )
        )
    for config, (settings, seconds, memory) in zip(configs, runs, strict=True):
        reviews = datasets.load(
            f"{dataset}:train", dev_share=settings["dataset_reader"]["dev_share"]
        )
        batch_size = settings["data_loader"]["batch_sampler"]["batch_size"]
        bare = bare_words_a_second(reviews, BERT, batch_size, train=True)
        yield config, _words(reviews) / seconds, bare, memory


def _words(reviews: Sequence[Review]) -> int:
    return sum(len(review.text.split()) for review in reviews)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["predict", "train"])
    parser.add_argument("data", help="a JSONL file to predict, or a dataset to train on")
    parser.add_argument(
        "models", type=Path, nargs="+", help="archives or exported folders, or configs"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        if args.job == "predict":
            rows = predict(Path(args.data), args.models, Path(temporary))
        else:
            rows = train(args.data, args.models, Path(temporary))
        for name, ours, bare, peak in rows:
            print(
                f"{name}: {ours:,.0f} words/s, bare {bare:,.0f}, {ours / bare:.2f}x, {peak:.2f} GB"
            )
