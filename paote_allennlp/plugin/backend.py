"""The `Extractor`'s back end for a torch model."""

import shutil
import tempfile
from collections.abc import Sequence
from os import PathLike, fspath
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Batch
from allennlp.models.archival import load_archive
from allennlp.modules import Seq2SeqEncoder, TokenEmbedder
from allennlp.nn.util import move_to_device

from paote_allennlp.errors import DataError
from paote_allennlp.extraction.batching import CORE_TOKEN_BUDGET, GPU_TOKEN_BUDGET, TOKEN_BUDGET
from paote_allennlp.extraction.extractor import Question
from paote_allennlp.extraction.findings import Findings
from paote_allennlp.extraction.manifest import ARCHIVE_WEIGHTS, TRAINING, Manifest
from paote_allennlp.extraction.span_choice import SpanScores
from paote_allennlp.plugin.data.reader import ReviewReader
from paote_allennlp.plugin.hardware import best_device, limit_kernel_caches, uses_bf16
from paote_allennlp.plugin.models.base import PairModel
from paote_allennlp.plugin.models.spanmlt import SpanMlt
from paote_allennlp.plugin.modules.transformer import TransformerWordsEmbedder
from paote_allennlp.plugin.training.exported_weights import read_state
from paote_allennlp.text.windows import Window


class TorchBackend:
    workers = 1  # torch spreads each batch over the cores itself.

    def __init__(self, model: PairModel, reader: ReviewReader) -> None:
        limit_kernel_caches()
        self.splitter = reader.splitter
        self.needs_aspects = model.needs_aspects
        self.calibrations = model.calibrations
        self.model = model
        is_on_gpu = next(model.parameters()).is_cuda
        self.token_budget = GPU_TOKEN_BUDGET if is_on_gpu else TOKEN_BUDGET
        self.reader = reader

    def take_over_the_process(self) -> None:
        """Speeds up a command that only predicts, by changing the model and torch's own settings.

        A transformer's weights are rounded once, and not for each batch. On a CPU each core gets
        batches of its own, unless another embedder or an encoder may keep state between them.
        """
        device = next(self.model.parameters()).device
        readers = [p for p in self.model.modules() if isinstance(p, TokenEmbedder | Seq2SeqEncoder)]
        transformers = [part for part in readers if isinstance(part, TransformerWordsEmbedder)]
        for part in transformers if uses_bf16(device) else ():
            for layer in part.transformer.modules():
                if type(layer) is torch.nn.Linear:
                    layer.bfloat16()
        if device.type == "cuda":
            self.token_budget = GPU_TOKEN_BUDGET
        elif transformers == readers:
            self.workers, self.token_budget = torch.get_num_threads(), CORE_TOKEN_BUDGET
            torch.set_num_threads(1)

    @torch.no_grad()
    def find(self, windows: list[Window]) -> Sequence[Findings]:
        return self.model.find(self._encode(windows))

    @torch.no_grad()
    def answer(self, questions: list[Question]) -> Sequence[Findings]:
        windows, aspects = zip(*questions, strict=True)
        return self.model.answer(self._encode(windows), aspects)

    @torch.no_grad()
    def span_scores(self, windows: list[Window]) -> Optional[SpanScores]:
        if not isinstance(self.model, SpanMlt):
            return None
        return SpanScores(*(t.numpy(force=True) for t in self.model.scores(self._encode(windows))))

    def modules(self) -> tuple[str, ...]:
        """Returns the names of the Python modules that define the model's parts."""
        parts = *self.model.modules(), self.reader, *self.reader.token_indexers.values()
        return tuple(sorted({type(part).__module__ for part in parts}))

    def _encode(self, windows: Sequence[Window]) -> Any:
        batch = Batch([self.reader.text_to_instance(window) for window in windows])
        for instance in batch:
            self.reader.apply_token_indexers(instance)
        batch.index_instances(self.model.vocab)
        device = next(self.model.parameters()).device
        return self.model.encode(move_to_device(batch.as_tensor_dict()["words"], device))


def load(
    path: str | PathLike[str], cuda_device: Optional[int] = None, name: object = None
) -> TorchBackend:
    """Opens an archive. Messages call it `name`, where `path` is only an unpacked copy."""
    name = name or path
    try:
        archive = load_archive(fspath(path), best_device() if cuda_device is None else cuda_device)
    except ConfigurationError as error:
        raise DataError(f"{name} has a config that cannot be built: {error}") from error
    except UnpicklingError as error:
        raise DataError(f"the weights of {name} are damaged, or hold more than tensors") from error
    if not isinstance(archive.model, PairModel):
        raise DataError(f"{name} holds a {type(archive.model).__name__}, which extracts no pairs")
    return TorchBackend(archive.model.eval(), archive.validation_dataset_reader)


def load_export(folder: Path) -> TorchBackend:
    """Opens an exported model in torch, which can run it on a GPU."""
    manifest = Manifest.read(folder)
    with tempfile.TemporaryDirectory() as unpacked:
        shutil.copytree(folder / TRAINING, unpacked, dirs_exist_ok=True)
        torch.save(read_state(folder), Path(unpacked, ARCHIVE_WEIGHTS))
        loaded = load(unpacked, name=folder)
    loaded.model.threshold = manifest.threshold
    return loaded
