"""The stages that the builds of both ready models share. A rerun skips each finished stage."""

import json
import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from paote_allennlp.corpora import datasets
from paote_allennlp.corpora.formats import jsonl
from paote_allennlp.export.folder import export
from paote_allennlp.extraction import exported
from paote_allennlp.extraction.extractor import BaseExtractor
from paote_allennlp.extraction.manifest import Manifest
from paote_allennlp.files.saving import atomic_folder
from paote_allennlp.recipes.training import train
from paote_allennlp.records import Review
from ready_model.splits import Splits, partly_unpunctuated
from ready_model.threshold import best_threshold

WORD_COUNTS = "words.json"
_FAINTEST = 0.04
"""The lowest of the teacher's scores that the student is shown."""
_SAMPLE = 200
# oneDNN compiles a kernel for each shape of batch, and by default forgets them too soon.
KERNELS = dict.fromkeys(("LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"), "8192")


class Build(NamedTuple):
    configs: Path
    """This folder holds `teacher.jsonnet` and `student.jsonnet`."""
    run: Path
    splits: Callable[[], Splits]
    size: Callable[[Review], int]
    """This measures a review, for the card."""
    teaches_themes: bool = True
    """A teacher that is often wrong about themes passes on only its pairs and polarities."""

    def labelled(self) -> Path:
        """Writes the teacher's data."""
        if not (folder := self.run / "labelled").exists():
            parts = self.splits()
            with atomic_folder(folder) as draft:
                _write(draft, [*parts.train, *parts.made], parts.dev)
        return folder

    def teacher(self) -> Path:
        return self._trained("teacher", self.labelled())

    def taught(self) -> Path:
        """Writes the student's data: the labels, and the teacher's scores on the other texts."""
        if not (folder := self.run / "taught").exists():
            teacher, parts = self.teacher(), self.splits()
            changes = {"threshold": _FAINTEST, "sums_overlaps": False}
            manifest = Manifest.read(teacher).model_copy(update=changes)
            found = BaseExtractor(exported.SpanBackend(teacher, manifest)).candidates(
                parts.unlabelled
            )
            taught = [*tqdm(found, "teaching", len(parts.unlabelled))]
            if not self.teaches_themes:
                taught = [*map(without_themes, taught)]
            with atomic_folder(folder) as draft:
                _write(draft, [*parts.train, *parts.later, *parts.made, *taught], parts.dev)
                sizes = {name: sum(map(self.size, part)) for name, part in parts._asdict().items()}
                (draft / WORD_COUNTS).write_text(json.dumps(sizes))
        return folder

    def sample(self) -> list[str]:
        """Returns some of the training texts."""
        return [r.text for r in [*jsonl.read(self.labelled() / "train.jsonl")][: 2 * _SAMPLE]]

    def bundle(self, target: Path) -> None:
        """Trains the student, and bundles it with the threshold that dev data favours."""
        student = self._trained("student", self.taught())
        threshold = best_threshold(student, [*jsonl.read(self.labelled() / "dev.jsonl")])
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(student, target)
        Manifest.read(target).model_copy(update={"threshold": threshold}).write(target)

    def _trained(self, name: str, dataset: Path) -> Path:
        folder = self.run / f"{name}_export"
        if not folder.exists():
            variables = {"PAOTE_DATASET": str(dataset), "PAOTE_ENCODER": "", "PAOTE_LANGUAGE": ""}
            archive = train(self.configs / f"{name}.jsonnet", self.run / name, variables | KERNELS)
            export(
                archive,
                folder,
                datasets.load(f"{dataset}:dev")[:_SAMPLE],
                fixed_scales=name == "student",
            )
        return folder


def without_themes(review: Review) -> Review:
    return replace(review, pairs=tuple(replace(p, category=None) for p in review.pairs or ()))


def _write(folder: Path, reviews: Sequence[Review], dev: Sequence[Review]) -> None:
    jsonl.write(folder / "train.jsonl", partly_unpunctuated(reviews))
    jsonl.write(folder / "dev.jsonl", dev)
