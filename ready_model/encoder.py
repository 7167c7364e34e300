"""The student's starting weights: the lower layers of a small encoder, with fewer neurons."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from paote_allennlp.files.saving import atomic_folder


@torch.no_grad()
def shrink(name: str, layers: int, neurons: int, texts: Sequence[str], output: Path) -> None:
    """Each layer of a BERT-like encoder keeps the feed-forward neurons that do most on `texts`."""
    model = AutoModel.from_pretrained(name, num_hidden_layers=layers, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(name)
    batch = tokenizer([*texts], padding=True, truncation=True, max_length=64, return_tensors="pt")
    activations: list[Tensor] = []

    def record(module: Any, inputs: Any, output: Tensor) -> None:
        activations.append(output[batch["attention_mask"].bool()])

    for layer in model.encoder.layer:
        layer.intermediate.register_forward_hook(record)
    model(**batch)
    for layer, seen in zip(model.encoder.layer, activations, strict=True):
        _keep_neurons(layer.intermediate.dense, layer.output.dense, seen, neurons)
    model.config.intermediate_size = neurons
    with atomic_folder(output) as draft:
        model.save_pretrained(draft)
        tokenizer.save_pretrained(draft)


def _keep_neurons(up: torch.nn.Linear, down: torch.nn.Linear, seen: Tensor, count: int) -> None:
    """The kept neurons are refitted, by ridge regression, to stand in for the dropped ones too."""
    kept = (seen.std(0) * down.weight.norm(dim=0)).topk(count).indices
    inputs = torch.cat([seen[:, kept], torch.ones(len(seen), 1)], 1)
    lost = seen @ down.weight.T - seen[:, kept] @ down.weight[:, kept].T
    gram = inputs.T @ inputs + 10 * torch.eye(count + 1)
    correction = torch.linalg.solve(gram, inputs.T @ lost)
    up.weight.data, up.bias.data = up.weight[kept], up.bias[kept]
    down.weight.data = down.weight[:, kept] + correction[:-1].T
    down.bias.data += correction[-1]
