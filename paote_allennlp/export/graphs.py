"""Traces a model's two tasks into ONNX graphs that share one file of weights."""

import io
import warnings
from pathlib import Path

import onnx
import torch
from onnx.external_data_helper import set_external_data
from torch import Tensor

from paote_allennlp.export.weights import WeightFile
from paote_allennlp.extraction.exported import Arrays
from paote_allennlp.extraction.manifest import WEIGHTS
from paote_allennlp.plugin.models.spanmlt import SpanMlt
from paote_allennlp.plugin.models.tsmsa import MtTsmsa

_SMALL_BYTES = 1024


class _Task(torch.nn.Module):
    """Wraps a model for tracing. Given `aspects` it answers them, and otherwise it finds pairs."""

    def __init__(self, model: SpanMlt | MtTsmsa, key: str, convention: int) -> None:
        super().__init__()
        self.model, self._key, self._convention = model, key, convention

    def forward(
        self,
        piece_ids: Tensor,
        piece_mask: Tensor,
        word_bounds: Tensor,
        mask: Tensor,
        aspects: Tensor | None = None,
    ) -> tuple[Tensor, ...]:
        tensors = {
            "piece_ids": piece_ids,
            "piece_mask": piece_mask,
            "word_bounds": word_bounds,
            "mask": mask,
            "convention": torch.full_like(piece_ids[:, :1], self._convention),
        }
        return self.model.scores(self.model.encode({self._key: tensors}), aspects)


def write_graphs(
    model: SpanMlt | MtTsmsa, key: str, convention: int, sample: Arrays, folder: Path
) -> None:
    """Writes both tasks' graphs. `sample` must have padding, and a window of the full length."""
    task = _Task(model, key, convention).eval()
    words = {name: torch.tensor(array) for name, array in sample.items()}
    whole = torch.tensor([[0, length] for length in sample["mask"].sum(1)])
    aspects = whole[:, None] if isinstance(model, SpanMlt) else whole
    with (folder / WEIGHTS).open("wb") as file:
        weights = WeightFile(file)
        for name, inputs in {"find": words, "answer": words | {"aspects": aspects}}.items():
            graph = _trace(task, inputs)
            for tensor in graph.graph.initializer:
                if len(content := tensor.raw_data) >= _SMALL_BYTES:
                    set_external_data(tensor, WEIGHTS, weights.offset(content), len(content))
                    tensor.ClearField("raw_data")
            (folder / f"{name}.onnx").write_bytes(graph.SerializeToString())
        weights.write_index(model.state_dict(), folder)


def _trace(task: _Task, inputs: dict[str, Tensor]) -> onnx.ModelProto:
    """Traces one task, since torch.export refuses the checks on values in AllenNLP's modules.

    Tracing skips those, and could skip more, so every export is then compared with its archive.
    """
    traced = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            task,
            tuple(inputs.values()),
            traced,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=20,
            input_names=[*inputs],
            dynamic_axes={name: {0: "batch", 1: f"{name}_length"} for name in inputs},
        )
    graph = onnx.load_from_string(traced.getvalue())
    for output in graph.graph.output:
        output.type.tensor_type.ClearField("shape")  # The tracer writes down the sample's.
    return graph
