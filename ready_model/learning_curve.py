"""Trains the student on more and more labels alone: `python -m ready_model.learning_curve`.

It goes on from the folder of `ready_model.build`, and prints a table of dev scores.
"""

import random

from paote_allennlp import Extractor
from paote_allennlp.corpora.formats import jsonl
from paote_allennlp.files.saving import atomic_folder
from paote_allennlp.recipes.training import train
from ready_model.build import BUILD
from ready_model.raw import data_folder
from ready_model.scoring import scores
from ready_model.splits import splits
from ready_model.stages import KERNELS

_SIZES = (1_000, 3_000, 9_000)
_MEASURES = ("complaints_heard", "complaints_true", "overlap", "categories_right")

if __name__ == "__main__":
    parts = splits(data_folder())
    labelled = [*parts.train, *parts.later]
    random.Random(1).shuffle(labelled)
    for size in _SIZES:
        data = BUILD.run / f"curve_{size}"
        if not data.exists():
            with atomic_folder(data) as draft:
                jsonl.write(draft / "train.jsonl", labelled[:size])
                jsonl.write(draft / "dev.jsonl", parts.dev)
        variables = {"PAOTE_DATASET": str(data), **KERNELS}
        archive = train(BUILD.configs / "student.jsonnet", data / "run", variables)
        figures = scores(Extractor.load(archive), parts.dev)
        print(f"| {size:,} |", *(f"{figures[name]:.1f} |" for name in _MEASURES), flush=True)
