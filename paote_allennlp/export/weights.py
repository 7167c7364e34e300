"""Writes the one file of weights that an export's graphs share, and fine-tuning reads back."""

import hashlib
import io
import json
from pathlib import Path
from typing import BinaryIO

from torch import Tensor

from paote_allennlp.extraction.manifest import TRAINING, WEIGHT_INDEX

_ALIGNMENT = 64


class WeightFile:
    """Appends arrays to a file, and stores equal contents once."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._offsets: dict[bytes, int] = {}

    def offset(self, content: bytes) -> int:
        if (digest := hashlib.sha256(content).digest()) not in self._offsets:
            self._offsets[digest] = self._file.seek(-self._file.tell() % _ALIGNMENT, io.SEEK_CUR)
            self._file.write(content)
        return self._offsets[digest]

    def write_index(self, state: dict[str, Tensor], folder: Path) -> None:
        arrays = {name: tensor.numpy(force=True) for name, tensor in state.items()}
        index = {
            name: (self.offset(a.tobytes()), a.dtype.str, a.shape) for name, a in arrays.items()
        }
        (folder / TRAINING / WEIGHT_INDEX).write_text(json.dumps(index))
