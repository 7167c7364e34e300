"""Rebuilds the ready model and its card: `python -m ready_model.build`.

`PAOTE_DATA_DIR` names a folder with the benchmarks, `reviews/` and `house/`. A rerun goes on from
the last finished stage or checkpoint.
"""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from paote_allennlp.corpora import datasets
from paote_allennlp.corpora.formats import jsonl
from paote_allennlp.export.folder import export
from paote_allennlp.extraction import exported
from paote_allennlp.extraction.extractor import BaseExtractor
from paote_allennlp.extraction.manifest import READY, Manifest
from paote_allennlp.files.saving import atomic_folder
from paote_allennlp.recipes.training import train
from paote_allennlp.records import Review
from ready_model import encoder
from ready_model.card import WORD_COUNTS, write_card
from ready_model.raw import data_folder
from ready_model.splits import Splits, partly_unpunctuated, splits
from ready_model.swaps import swapped
from ready_model.threshold import best_threshold

RUN = Path("runs/ready")
CONFIGS = Path(__file__).parent
_BASE, _LAYERS, _NEURONS = "sentence-transformers/all-MiniLM-L6-v2", 4, 1024
_FAINTEST = 0.04
"""The lowest of the teacher's scores that the student is shown."""
_SAMPLE = 200
# oneDNN compiles a kernel for each shape of batch, and by default forgets them too soon.
KERNELS = dict.fromkeys(("LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"), "8192")


def prepare(parts: Splits, folder: Path) -> None:
    """Writes the teacher's data."""
    with atomic_folder(folder) as draft:
        jsonl.write(
            draft / "train.jsonl", partly_unpunctuated([*parts.train, *swapped(parts.train)])
        )
        jsonl.write(draft / "dev.jsonl", parts.dev)


def trained(name: str, dataset: Path) -> Path:
    """Trains the teacher or the student, and returns its export."""
    folder = RUN / f"{name}_export"
    if not folder.exists():
        variables = {"PAOTE_DATASET": str(dataset), "PAOTE_ENCODER": "", **KERNELS}
        archive = train(CONFIGS / f"{name}.jsonnet", RUN / name, variables)
        export(archive, folder, datasets.load(f"{dataset}:dev")[:_SAMPLE], int8=True)
    return folder


def teach(teacher: Path, parts: Splits, folder: Path) -> None:
    """Writes the student's data: the labels, and the teacher's scores on the other texts."""
    changes = {"threshold": _FAINTEST, "sums_overlaps": False}
    backend = exported.SpanBackend(teacher, Manifest.read(teacher).model_copy(update=changes))
    texts = parts.unlabelled
    taught = [*tqdm(BaseExtractor(backend).candidates(texts), "teaching", len(texts))]
    with atomic_folder(folder) as draft:
        reviews = [*parts.train, *parts.later, *swapped(parts.train), *taught]
        jsonl.write(draft / "train.jsonl", partly_unpunctuated(reviews))
        jsonl.write(draft / "dev.jsonl", parts.dev)
        words = {name: _words(part) for name, part in parts._asdict().items()}
        (draft / WORD_COUNTS).write_text(json.dumps(words))


def bundle(student: Path, dev: Sequence[Review]) -> None:
    threshold = best_threshold(student, dev)
    shutil.rmtree(READY, ignore_errors=True)
    shutil.copytree(student, READY)
    Manifest.read(READY).model_copy(update={"threshold": threshold}).write(READY)


def _words(reviews: Sequence[Review]) -> int:
    return sum(len(review.text.split()) for review in reviews)


def _read(path: Path) -> list[Review]:
    return [*jsonl.read(path)]


def main() -> None:
    labelled, taught = RUN / "labelled", RUN / "taught"
    if not labelled.exists():
        prepare(splits(data_folder()), labelled)
    if not taught.exists():
        teach(trained("teacher", labelled), splits(data_folder()), taught)
    if not (RUN / "encoder").exists():
        texts = [review.text for review in _read(labelled / "train.jsonl")[: 2 * _SAMPLE]]
        encoder.shrink(_BASE, _LAYERS, _NEURONS, texts, RUN / "encoder")
    bundle(trained("student", taught), _read(labelled / "dev.jsonl"))
    write_card(RUN / "teacher_export", taught)


if __name__ == "__main__":
    main()
