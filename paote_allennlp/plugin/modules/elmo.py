"""Adapts AllenNLP's ELMo embedder."""

import shutil
from threading import Lock
from typing import Any, Optional

from allennlp.common.file_utils import cached_path
from allennlp.modules.token_embedders import ElmoTokenEmbedder, TokenEmbedder
from torch import Tensor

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
        files = (_stored(source, serialization_dir) for source in (options_file, weight_file))
        super().__init__(*files, **kwargs)

    def forward(self, elmo_tokens: Tensor, word_inputs: Optional[Tensor] = None) -> Tensor:
        with _STATE_LOCK:
            self._elmo._elmo_lstm._elmo_lstm.reset_states()
            return super().forward(elmo_tokens, word_inputs)


def _stored(source: str, serialization_dir: Optional[str]) -> str:
    path = stored_path(source, serialization_dir)
    if not path.exists():
        with atomic(path) as draft:
            shutil.copyfile(cached_path(source), draft)
    return str(path)
