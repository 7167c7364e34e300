"""Training that starts from an archive or an export: its model, reader, labels and weights."""

import json
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Optional

import torch
from allennlp.common import Params
from allennlp.data import DatasetReader, Instance, Vocabulary
from allennlp.models import Model, archival
from allennlp.models.model import remove_weights_related_keys_from_params
from allennlp.training import GradientDescentTrainer, TrainerCallback
from filelock import FileLock
from torch import Tensor

from paote_allennlp.errors import DataError
from paote_allennlp.extraction.labels import HEADS, LabelClasses
from paote_allennlp.extraction.manifest import READY, TRAINING, Manifest
from paote_allennlp.files.saving import atomic
from paote_allennlp.plugin.encoder_files import FOLDER, stored_path, without_base_weights
from paote_allennlp.plugin.modules.labels import label_classes
from paote_allennlp.plugin.training.exported_weights import read_state

TYPE = "fine_tuned"
COMPARISON = "before_and_after.txt"
"""In the run's folder. `allennlp train` ends by printing it."""
_START = "start.th"
"""In the run's folder but not in its archive, which has weights of its own."""


def _base(archive: str, serialization_dir: str) -> dict[str, Any]:
    """The archive's config and label names. They are stored, so that the new one stands alone."""
    stored = stored_path(TYPE, serialization_dir)
    stored.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(stored.with_name(".lock")):  # Distributed workers share the folder.
        if not stored.exists():
            _take_from(_model_path(archive), Path(serialization_dir), stored)
    return json.loads(stored.read_bytes())


def _model_path(archive: str) -> Path:
    path = Path(archive or READY)
    if not path.exists():
        raise DataError(f"PAOTE_MODEL is {archive}, which is not there")
    if path.is_dir():
        Manifest.read(path)
    return path


def _take_from(model: Path, run: Path, stored: Path) -> None:
    if model.is_dir():
        torch.save(read_state(model), run / _START)
        manifest = Manifest.read(model)
        settings = {"threshold": manifest.threshold} if manifest.kind == "spans" else {}
        _store(model / TRAINING, run, stored, settings)
        return
    with archival.extracted_archive(model) as folder:
        shutil.move(Path(folder, "weights.th"), run / _START)
        _store(Path(folder), run, stored, {})


def _store(source: Path, run: Path, stored: Path, settings: dict[str, float]) -> None:
    earlier = source / FOLDER / stored.name
    config = json.loads((earlier if earlier.exists() else source / "config.json").read_bytes())
    if (source / FOLDER).exists():
        skipped = shutil.ignore_patterns(stored.name, ".lock")
        shutil.copytree(source / FOLDER, run / FOLDER, ignore=skipped, dirs_exist_ok=True)
    base = {
        "dataset_reader": config["dataset_reader"],
        "model": config["model"] | settings,
        "labels": label_classes(Vocabulary.from_files(source / "vocabulary")).names,
    }
    with atomic(stored) as draft:
        draft.write_text(json.dumps(base))


@Vocabulary.register(TYPE, constructor="from_base")
class FineTunedVocabulary(Vocabulary):
    @classmethod
    def from_base(cls, instances: Iterable[Instance], archive: str) -> Vocabulary:
        path = _model_path(archive)
        stored = path / TRAINING / "vocabulary" if path.is_dir() else path
        return Vocabulary.from_files_and_instances(instances, str(stored))


@DatasetReader.register(TYPE, constructor="from_base")
class FineTunedReader(DatasetReader):
    @classmethod
    def from_base(
        cls,
        archive: str,
        dev_share: float,
        first_share: float,
        serialization_dir: Optional[str] = None,
    ) -> DatasetReader:
        folder = serialization_dir or tempfile.mkdtemp()
        # The scores of corrected predictions are no soft labels.
        own = {"dev_share": dev_share, "first_share": first_share, "soft_labels": False}
        params = Params(_base(archive, folder)["dataset_reader"] | own)
        return DatasetReader.from_params(params, serialization_dir=folder)


@Model.register(TYPE, constructor="from_base")
class FineTunedModel(Model):
    @classmethod
    def from_base(cls, vocab: Vocabulary, archive: str, serialization_dir: str) -> Model:
        base = _base(archive, serialization_dir)
        params = Params(base["model"])
        remove_weights_related_keys_from_params(params)
        with without_base_weights():
            model = Model.from_params(params, vocab=vocab, serialization_dir=serialization_dir)
        if (start := Path(serialization_dir, _START)).exists():
            weights = model.state_dict()
            before, after = _stored_classes(base["labels"]), label_classes(vocab)
            for name, old in torch.load(start, "cpu", weights_only=True).items():
                _inherit(weights[name], old, before, after, name)
        return model


def _stored_classes(labels: Any) -> LabelClasses:
    """A run of format 1 lists its heads in order, without their names."""
    names = (head.name for head in HEADS)
    return LabelClasses(
        labels if isinstance(labels, dict) else dict(zip(names, labels, strict=False))
    )


def _inherit(
    new: Tensor, old: Tensor, before: LabelClasses, after: LabelClasses, name: str
) -> None:
    """A table that has grown keeps its rows. A scorer's last rows are those of the labels.

    A new label starts as the mean of its kind, so that it cannot win before it has been learnt.
    """
    if new.shape == old.shape:
        new.copy_(old)
    elif ".embedder." in name:
        new[: len(old)] = old
    else:
        unlabelled = len(old) - before.size
        new[:unlabelled] = old[:unlabelled]
        for head, part in before.slices.items():
            learnt, grown = old[unlabelled:][part], new[unlabelled:][after.slices[head]]
            grown[:] = learnt.mean(0)
            grown[: len(learnt)] = learnt


@TrainerCallback.register("before_and_after")
class BeforeAndAfter(TrainerCallback):
    """Writes down the dev scores of the starting model and of the epoch that is kept."""

    def __init__(self, serialization_dir: str) -> None:
        super().__init__(serialization_dir)
        self._before: dict[str, float] = {}

    def state_dict(self) -> dict[str, Any]:
        return self._before

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._before = state_dict

    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        if not self._before:  # A recovered run is no longer at its start.
            with torch.no_grad():
                trainer._validation_loss(0)
            self._before = trainer.model.get_metrics(reset=True)

    def on_end(
        self,
        trainer: GradientDescentTrainer,
        metrics: Optional[dict[str, Any]] = None,
        epoch: Optional[int] = None,
        is_primary: bool = True,
        **kwargs: Any,
    ) -> None:
        lines = [
            f"dev {name}: {100 * before:.1f} before, {100 * after:.1f} after\n"
            for name, before in self._before.items()
            if name.endswith("_f1")
            and (after := (metrics or {}).get(f"best_validation_{name}")) is not None
        ]
        if is_primary:
            Path(self.serialization_dir, COMPARISON).write_text("".join(lines))
