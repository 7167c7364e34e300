"""The one file of weights that an export's graphs share, and that fine-tuning reads back."""

import hashlib
import io
import json
from pathlib import Path
from typing import BinaryIO

import numpy as np
import torch
from torch import Tensor

WEIGHTS = "weights.bin"
TRAINING = "training"
"""The folder that holds what an archive does, with an index in place of the weights."""

_INDEX = "weights.json"
_ALIGNMENT = 64


class WeightFile:
    """Stores equal contents once."""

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
        (folder / TRAINING / _INDEX).write_text(json.dumps(index))


def read_state(folder: Path) -> dict[str, Tensor]:
    content = (folder / WEIGHTS).read_bytes()
    index = json.loads((folder / TRAINING / _INDEX).read_bytes())
    return {
        name: torch.tensor(np.ndarray(shape, kind, content, offset))
        for name, (offset, kind, shape) in index.items()
    }
