"""Adapts AllenNLP's ELMo embedder."""

import shutil
from threading import Lock
from typing import Any, Optional

import h5py
from allennlp.common.file_utils import cached_path
from allennlp.modules.token_embedders import ElmoTokenEmbedder, TokenEmbedder
from torch import Tensor

from paote_allennlp.confinement import is_stored
from paote_allennlp.errors import DataError
from paote_allennlp.files.saving import atomic
from paote_allennlp.plugin.encoder_files import stored_path

_STATE_LOCK = Lock()  # ELMo keeps its state on the module, so threads must take turns.


@TokenEmbedder.register("stateless_elmo")
class StatelessElmo(ElmoTokenEmbedder):
    """Embeds words with ELMo, forgets earlier batches, and keeps ELMo's files in the archive.

    Args:
        options_file: The path or address of ELMo's JSON options.
        weight_file: The path or address of ELMo's HDF5 weights.
    """

    def __init__(
        self,
        options_file: str,
        weight_file: str,
        serialization_dir: Optional[str] = None,
        **kwargs: Any,
    ) -> None:
        options, weights = (
            _stored(file, serialization_dir) for file in (options_file, weight_file)
        )
        _refuse_outside_data(weights)
        super().__init__(options, weights, **kwargs)

    def forward(self, elmo_tokens: Tensor, word_inputs: Optional[Tensor] = None) -> Tensor:
        with _STATE_LOCK:
            self._elmo._elmo_lstm._elmo_lstm.reset_states()
            return super().forward(elmo_tokens, word_inputs)


def _stored(source: str, serialization_dir: Optional[str]) -> str:
    path = stored_path(source, serialization_dir)
    if not is_stored(path, source):
        with atomic(path) as draft:
            shutil.copyfile(cached_path(source), draft)
    return str(path)


def _refuse_outside_data(weights: str) -> None:
    """Raises if an HDF5 file takes any of its arrays from another file."""

    def if_outside(name: str, link: object) -> Optional[str]:
        if not isinstance(link, h5py.HardLink):
            return name
        item = file[name]
        return (
            name if isinstance(item, h5py.Dataset) and (item.external or item.is_virtual) else None
        )

    with h5py.File(weights, "r") as file:
        if name := file.visititems_links(if_outside):
            raise DataError(f"ELMo's weights take {name!r:.80} from outside their file")
