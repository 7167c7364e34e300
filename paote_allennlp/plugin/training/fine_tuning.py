"""Training that starts from an archive or an export: its model, reader, labels and weights."""

import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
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

from paote_allennlp.confinement import confined, is_stored
from paote_allennlp.errors import DataError
from paote_allennlp.extraction.hub import located
from paote_allennlp.extraction.labels import HEADS, LabelClasses
from paote_allennlp.extraction.manifest import ARCHIVE_WEIGHTS, READY, TRAINING, Manifest, is_export
from paote_allennlp.files.saving import atomic
from paote_allennlp.plugin.encoder_files import FOLDER, stored_path
from paote_allennlp.plugin.modules.labels import label_classes
from paote_allennlp.plugin.training.exported_weights import read_state

TYPE = "fine_tuned"
COMPARISON = "before_and_after.txt"
"""`allennlp train` ends by printing this file of the run's folder."""
_START = "start.th"
"""The starting weights are in the run's folder, but not in its archive."""


def _base(archive: str, serialization_dir: str) -> dict[str, Any]:
    """Returns the base model's config and labels, stored so that the new archive stands alone."""
    stored = stored_path(TYPE, serialization_dir)
    if not is_stored(stored, archive):
        stored.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(stored.with_name(".lock")):  # Distributed workers share the folder.
            if not stored.exists():
                _take_from(_model_path(archive), Path(serialization_dir), stored)
    base = json.loads(stored.read_bytes())
    if TYPE in (base["dataset_reader"].get("type"), base["model"].get("type")):
        raise DataError("the model is damaged: it names itself as its base")
    return base


def _model_path(archive: str) -> Path:
    path = located(archive or READY)
    if not path.exists():
        raise DataError(f"PAOTE_MODEL is {archive}, which is not there")
    if is_export(path):
        Manifest.read(path)
    return path


def training_files(model: Path) -> AbstractContextManager[str]:
    """Opens the checked folder that holds a model's config, vocabulary and encoder files."""
    return archival.extracted_archive(model / TRAINING if is_export(model) else model)


def _take_from(model: Path, run: Path, stored: Path) -> None:
    with training_files(model) as folder:
        settings = {}
        if is_export(model):
            torch.save(read_state(model), run / _START)
            if (manifest := Manifest.read(model)).kind == "spans":
                settings = {"threshold": manifest.threshold}
        else:
            shutil.copyfile(Path(folder, ARCHIVE_WEIGHTS), run / _START)
        _store(Path(folder), run, stored, settings)


def _store(source: Path, run: Path, stored: Path, settings: dict[str, float]) -> None:
    config = json.loads((source / "config.json").read_bytes())
    language = config["dataset_reader"].get("language", "")
    if (earlier := source / FOLDER / stored.name).exists():
        config = json.loads(earlier.read_bytes())
    if (source / FOLDER).exists():
        _copy(source / FOLDER, run / FOLDER, stored.name)
    with _vocabulary_in(source) as vocabulary:
        labels = label_classes(Vocabulary.from_files(vocabulary)).names
    base = {
        "dataset_reader": _in_language(config["dataset_reader"], language),
        "model": config["model"] | settings,
        "labels": labels,
    }
    with atomic(stored) as draft:
        draft.write_text(json.dumps(base))


def _copy(source: Path, target: str | Path, *skipped: str) -> None:
    ignore = shutil.ignore_patterns(".lock", *skipped)
    shutil.copytree(source, target, ignore=ignore, dirs_exist_ok=True)


@contextmanager
def _vocabulary_in(folder: str | Path) -> Iterator[str]:
    """Gives a copy of a model's vocabulary, since AllenNLP writes a lock where it reads one."""
    with tempfile.TemporaryDirectory() as copy:
        _copy(Path(folder, "vocabulary"), copy)
        yield copy


def _in_language(reader: dict[str, Any], language: str) -> dict[str, Any]:
    """Returns a reader's config. A model that has learnt a second language skips no review."""
    if language in ("", reader.get("language", "en")):
        return reader
    return reader | {"language": language, "skips_other_languages": False}


@Vocabulary.register(TYPE, constructor="from_base")
class FineTunedVocabulary(Vocabulary):
    """Extends the vocabulary of a stored model with the labels of the new data.

    Args:
        archive: The archive or export to start from. An empty string means the ready model.
    """

    @classmethod
    def from_base(cls, instances: Iterable[Instance], archive: str) -> Vocabulary:
        with training_files(_model_path(archive)) as folder, _vocabulary_in(folder) as stored:
            return Vocabulary.from_files_and_instances(instances, stored)


@DatasetReader.register(TYPE, constructor="from_base")
class FineTunedReader(DatasetReader):
    """Reads new data as a stored model's own reader would.

    Args:
        archive: The archive or export to start from. An empty string means the ready model.
        dev_share: The share of the training split that is held out, where a dataset has no dev
            split.
        first_share: The share of the training data up to which a pool's first member is repeated.
        language: The spaCy code of the new data's language. An empty string keeps the stored
            model's.
    """

    @classmethod
    def from_base(
        cls,
        archive: str,
        dev_share: float,
        first_share: float,
        language: str = "",
        serialization_dir: Optional[str] = None,
    ) -> DatasetReader:
        folder = serialization_dir or tempfile.mkdtemp()
        # The scores of corrected predictions are no soft labels.
        own = {"dev_share": dev_share, "first_share": first_share, "soft_labels": False}
        params = Params(_in_language(_base(archive, folder)["dataset_reader"], language) | own)
        with confined():
            return DatasetReader.from_params(params, serialization_dir=folder)


@Model.register(TYPE, constructor="from_base")
class FineTunedModel(Model):
    """Builds a stored model with its weights, and with room for any new labels.

    Args:
        archive: The archive or export to start from. An empty string means the ready model.
    """

    @classmethod
    def from_base(cls, vocab: Vocabulary, archive: str, serialization_dir: str) -> Model:
        base = _base(archive, serialization_dir)
        params = Params(base["model"])
        remove_weights_related_keys_from_params(params)
        with confined():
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
