"""The `Extractor`'s back end for an exported model, on ONNX Runtime."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from joblib import cpu_count
from numpy.typing import NDArray

from paote_allennlp.errors import DataError
from paote_allennlp.extraction.batching import CORE_TOKEN_BUDGET, in_batches
from paote_allennlp.extraction.crf import Chain
from paote_allennlp.extraction.extractor import Question
from paote_allennlp.extraction.findings import Findings, padded_ranges
from paote_allennlp.extraction.graph_files import checked_graph
from paote_allennlp.extraction.labels import LabelClasses
from paote_allennlp.extraction.manifest import TOKENIZER, Manifest
from paote_allennlp.extraction.span_choice import SpanChooser, SpanScores
from paote_allennlp.extraction.two_stage import tagged_answers, with_pairs
from paote_allennlp.records import Range
from paote_allennlp.text.pieces import WordPieces
from paote_allennlp.text.segmenter import Segmenter
from paote_allennlp.text.windows import Splitter, Window

# The runtime's official builds report to Microsoft, and only this, set before it starts, stops all.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

Arrays = dict[str, NDArray[Any]]

_CPU_FLAGS = Path("/proc/cpuinfo")
_GPU = "CUDAExecutionProvider"


def graph_inputs(pieces: WordPieces, windows: Sequence[Window]) -> Arrays:
    ids, bounds = zip(*(pieces.encode(window.forms) for window in windows), strict=True)
    (piece_ids, piece_mask), (word_bounds, bound_mask) = _padded(ids), _padded(bounds)
    return {
        "piece_ids": piece_ids,
        "piece_mask": piece_mask,
        "word_bounds": word_bounds,
        "mask": bound_mask[:, 1:],
    }


def _padded(rows: Sequence[list[int]]) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(lengths.max()) < lengths[:, None]
    values = np.zeros(mask.shape, np.int64)
    values[mask] = np.concatenate(rows)
    return values, mask


class _Backend:
    """Each batch runs on one core, and as many batches run at once as there are cores."""

    needs_aspects = False
    token_budget = CORE_TOKEN_BUDGET

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._folder, self._manifest = folder.absolute(), manifest
        self._labels = LabelClasses(manifest.labels)
        self._session = cache(self._open)
        self._pieces = WordPieces(folder / TOKENIZER, manifest.unknown_id)
        self._session("find")
        self.splitter = Splitter(
            Segmenter(manifest.language, self._pieces.ends),
            self._pieces.count,
            manifest.max_pieces,
            manifest.skips_other_languages,
            manifest.context_pieces,
        )
        self.calibrations = manifest.calibrations
        self.workers = int(os.environ.get("OMP_NUM_THREADS", "").partition(",")[0] or cpu_count())

    def _open(self, graph: str) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It would remember a plan for every shape of batch.
        # On an x86 processor without VNNI, the fast int8 products can saturate. The exact ones
        # take almost twice as long.
        if not (_CPU_FLAGS.exists() and "_vnni" in _CPU_FLAGS.read_text()):
            options.add_session_config_entry("session.x64quantprecision", "1")
        gpu = [_GPU] if _GPU in onnxruntime.get_available_providers() else []
        try:
            with checked_graph(self._folder / f"{graph}.onnx") as path:
                return onnxruntime.InferenceSession(path, options, [*gpu, "CPUExecutionProvider"])
        except Exception as error:  # The runtime's errors share no narrower class.
            raise DataError(f"{self._folder} is not a whole exported model: {error}") from error

    def _run(self, graph: str, inputs: Arrays) -> list[NDArray[Any]]:
        session = self._session(graph)
        return session.run(None, {taken.name: inputs[taken.name] for taken in session.get_inputs()})


class SpanBackend(_Backend):
    def find(self, windows: list[Window]) -> Sequence[Findings]:
        return self._findings("find", graph_inputs(self._pieces, windows))

    def answer(self, questions: list[Question]) -> Sequence[Findings]:
        windows, aspects = zip(*questions, strict=True)
        inputs = graph_inputs(self._pieces, windows) | {"aspects": padded_ranges(aspects)}
        return self._findings("answer", inputs)

    def span_scores(self, windows: list[Window]) -> SpanScores:
        return SpanScores(*self._run("find", graph_inputs(self._pieces, windows)))

    def _findings(self, graph: str, inputs: Arrays) -> list[Findings]:
        choose = SpanChooser(self._labels, self._manifest.threshold, self._manifest.sums_overlaps)
        return choose(SpanScores(*self._run(graph, inputs)), aspects_given="aspects" in inputs)


class TagBackend(_Backend):
    def find(self, windows: list[Window]) -> Sequence[Findings]:
        inputs = graph_inputs(self._pieces, windows)
        (emissions,) = self._run("find", inputs)
        found = self._chain(0).terms(emissions.astype(float), inputs["mask"])
        terms = [Findings(aspects, opinions) for aspects, opinions in found]
        return with_pairs(terms, lambda aspects: self.answer([*zip(windows, aspects, strict=True)]))

    def answer(self, questions: list[Question]) -> Sequence[Findings]:
        marked = [(window, aspect) for window, aspects in questions for aspect in aspects]
        lengths = [window.pieces for window, _ in marked]
        tagged = in_batches(self._tag, marked, lengths, self.token_budget)
        return tagged_answers([aspects for _, aspects in questions], tagged, self._labels)

    def span_scores(self, windows: list[Window]) -> None:
        return None

    def _tag(self, marked: list[tuple[Window, Range]]) -> list[Any]:
        windows, aspects = zip(*marked, strict=True)
        inputs = graph_inputs(self._pieces, windows)
        inputs["aspects"] = np.array(aspects, np.int64)
        emissions, labels = self._run("answer", inputs)
        found = self._chain(1).terms(emissions.astype(float), inputs["mask"])
        return [*zip(found, labels, strict=True)]

    def _chain(self, task: int) -> Chain:
        return Chain(*map(np.array, self._manifest.chains[task]))


def load(folder: Path) -> SpanBackend | TagBackend:
    manifest = Manifest.read(folder)
    return {"spans": SpanBackend, "tags": TagBackend}[manifest.kind](folder, manifest)  # type: ignore[return-value]
