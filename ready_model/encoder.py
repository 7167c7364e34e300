"""The student's starting weights: the lower layers of a small encoder, with fewer neurons."""

from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

from paote_allennlp.files.saving import atomic_folder


@torch.no_grad()
def shrink(name: str, layers: int, neurons: int, output: Path) -> None:
    """Each layer of a BERT-like encoder keeps the feed-forward neurons with the largest weights."""
    model = AutoModel.from_pretrained(name, num_hidden_layers=layers, dtype=torch.float32)
    for layer in model.encoder.layer:
        up, down = layer.intermediate.dense, layer.output.dense
        kept = (up.weight.norm(dim=1) * down.weight.norm(dim=0)).topk(neurons).indices
        up.weight.data, up.bias.data = up.weight[kept], up.bias[kept]
        down.weight.data = down.weight[:, kept]
    model.config.intermediate_size = neurons
    # So small a student has more text than it can learn by heart, and dropout is slow on a CPU.
    model.config.hidden_dropout_prob = model.config.attention_probs_dropout_prob = 0.0
    with atomic_folder(output) as draft:
        model.save_pretrained(draft)
        AutoTokenizer.from_pretrained(name).save_pretrained(draft)
