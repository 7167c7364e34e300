"""Rebuilds the ready model and its card: `python -m ready_model.build REVIEWS...`.

A rerun goes on from the last finished stage. It needs a GPU, or days of two cores.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from paote_allennlp.cli.main import main as paote
from paote_allennlp.data.formats import jsonl
from paote_allennlp.data.records import Review
from paote_allennlp.data.saving import atomic_folder
from paote_allennlp.extraction.manifest import MANIFEST, READY, Manifest
from paote_allennlp.text.pool import pooled_sentences
from ready_model import encoder, gold
from ready_model.card import write_card
from ready_model.variants import Variants

RUN = Path("runs/ready")
DATA = RUN / "data"
ARCHIVE = RUN / "distilled/student/model.tar.gz"
_CONFIGS = Path("ready_model")
_BASE, _LAYERS, _NEURONS = "sentence-transformers/all-MiniLM-L6-v2", 4, 1024
_VARIANTS = 110_000
_CERTAINTY = 0.4
_THRESHOLD = 0.6  # On raw reviews, most pairs between 0.5 and this were wrong.


def prepare(reviews: list[Path]) -> None:
    labelled = gold.gold()
    with atomic_folder(DATA) as draft:
        (draft / "fan").mkdir()
        jsonl.write(draft / "fan/train.jsonl", labelled.fan)
        jsonl.write(draft / "fan/dev.jsonl", labelled.dev)
        jsonl.write(draft / "others.jsonl", labelled.others)
        real, _ = pooled_sentences([*map(str, reviews)], gold.DOMAINS)
        variants = Variants([*real, *labelled.texts])
        made = [*variants.of(labelled.texts, _VARIANTS), *variants.of(real, _VARIANTS // 3)]
        used = {review.text for review in (*labelled.fan, *labelled.others)}
        texts = [*real, *made, *(text for text in labelled.texts if text not in used)]
        # A variant can happen to spell a test sentence.
        jsonl.write(draft / "raw.jsonl", map(Review, gold.untested(texts)))


def distil(processes: int) -> None:
    if not (RUN / "encoder").exists():
        encoder.shrink(_BASE, _LAYERS, _NEURONS, RUN / "encoder")
    student, pool = _CONFIGS / "student.jsonnet", f"{DATA / 'fan'}+{DATA / 'others.jsonl'}"
    options = f"--teacher={_CONFIGS / 'teacher.jsonnet'}", f"--output={RUN / 'distilled'}"
    limits = f"--certainty={_CERTAINTY}", f"--processes={processes}"
    paote(["self-train", str(student), pool, str(DATA / "raw.jsonl"), *options, *limits])


def bundle() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        paote(["export", str(ARCHIVE), "-o", str(folder := Path(scratch, "ready"))])
        manifest = Manifest.read(folder).model_copy(update={"threshold": _THRESHOLD})
        (folder / MANIFEST).write_text(manifest.model_dump_json(indent=1))
        shutil.rmtree(READY, ignore_errors=True)
        shutil.move(folder, READY)
    write_card(DATA, RUN / "distilled/labels.jsonl")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path, nargs="+", help="files of raw reviews")
    parser.add_argument("--processes", type=int, default=1, help="how many label at once")
    args = parser.parse_args()
    if not DATA.exists():
        prepare(args.reviews)
    if not ARCHIVE.exists():
        distil(args.processes)
    bundle()
