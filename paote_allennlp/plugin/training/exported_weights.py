"""Reads an export's weights back, so that training can go on from them."""

import json
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from paote_allennlp.extraction.manifest import TRAINING, WEIGHT_INDEX, WEIGHTS


def read_state(folder: Path) -> dict[str, Tensor]:
    """Returns the weights that the stock layers need, also where the export has int8 ones."""
    content = (folder / WEIGHTS).read_bytes()
    index = json.loads((folder / TRAINING / WEIGHT_INDEX).read_bytes())
    state = {
        name: torch.tensor(np.ndarray(shape, kind, content, offset))
        for name, (offset, kind, shape) in index.items()
    }
    for layer in [name.removesuffix("scales") for name in state if name.endswith(".scales")]:
        scales = state.pop(f"{layer}scales")[:, None]
        if f"{layer}rows" in state:
            state[f"{layer}weight"] = state.pop(f"{layer}rows") * scales
        else:
            shrink = state.pop(f"{layer}shrink")
            state[f"{layer}weight"] = state[f"{layer}weight"].T * scales * shrink
    return state
