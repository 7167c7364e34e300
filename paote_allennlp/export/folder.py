"""Writes an exported folder, and checks it against its archive."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

import numpy as np
from allennlp.models import archival

from paote_allennlp.errors import DataError
from paote_allennlp.evaluation.scoring import Counts, is_near, match_pairs
from paote_allennlp.export.graphs import write_graphs
from paote_allennlp.export.int8 import quantise
from paote_allennlp.export.sample import sample_reviews
from paote_allennlp.export.traceable import make_traceable
from paote_allennlp.extraction import exported
from paote_allennlp.extraction.extractor import BaseExtractor
from paote_allennlp.extraction.manifest import TOKENIZER, TRAINING, Manifest
from paote_allennlp.files.saving import atomic_folder, refuse_existing
from paote_allennlp.plugin import backend
from paote_allennlp.plugin.data.indexer import TransformerWordsIndexer, convention_id
from paote_allennlp.plugin.data.reader import ReviewReader
from paote_allennlp.plugin.models.spanmlt import SpanMlt
from paote_allennlp.plugin.models.tsmsa import MtTsmsa
from paote_allennlp.plugin.modules.tagging import chain_of
from paote_allennlp.records import Review

MIN_AGREEMENT = 0.95

_STATE = exported.onnxruntime.capi.onnxruntime_pybind11_state
_RUNTIME_ERRORS = (_STATE.Fail, _STATE.InvalidArgument, _STATE.RuntimeException)


class ExportSummary(NamedTuple):
    """A summary tells how large an export is, and how its pairs match those of its archive."""

    size_in_bytes: int
    reviews: int
    agreement: Counts


def export(
    archive: Path,
    output: Path,
    reviews: Sequence[Review] | Path | None = None,
    int8: bool = True,
    fixed_scales: bool = False,
) -> ExportSummary:
    """Turns an archive into a folder that runs without torch, as `paote export` does.

    The folder appears only if its pairs agree with the archive's. The result has the folder's
    `size_in_bytes`, the number of `reviews` that were checked, and the counts of their `agreement`.

    Args:
        archive: A `model.tar.gz` of SpanMlt or MT-TSMSA.
        output: A folder that does not exist yet.
        reviews: The reviews that set the int8 ranges and check the export, or a file whose first
            200 do. The default is English sentences from the starter corpus.
        int8: Whether to quantise the weights.
        fixed_scales: Whether the reviews also set one int8 scale for each layer's input. That is
            faster, but suits only a small encoder, and needs many varied reviews.
    """
    refuse_existing(output)
    if reviews is None or isinstance(reviews, Path):
        reviews = sample_reviews(reviews)
    with archival.extracted_archive(archive) as unpacked, atomic_folder(output) as draft:
        loaded = backend.load(unpacked, cuda_device=-1, name=archive)
        _copy_settings(Path(unpacked), draft / TRAINING)
        agreement = _write_checked(loaded, draft, reviews, int8, fixed_scales)
    size = sum(file.stat().st_size for file in output.rglob("*"))
    return ExportSummary(size, len(reviews), agreement)


def _write_checked(
    loaded: backend.TorchBackend,
    folder: Path,
    reviews: Sequence[Review],
    int8: bool,
    fixed_scales: bool,
) -> Counts:
    model, indexer = _exportable(loaded)
    expected = _extracted(BaseExtractor(loaded), reviews)
    if int8:
        quantise(model, lambda: _extracted(BaseExtractor(loaded), reviews[::2]), fixed_scales)
    make_traceable(model)
    try:
        _write(model, loaded.reader, indexer, folder)
        found = _extracted(BaseExtractor(exported.load(folder)), reviews, expected)
    except (RuntimeError, *_RUNTIME_ERRORS) as error:
        advice = "It must use operations that ONNX has, and keep no size or value of its batch"
        raise DataError(f"a part of the model cannot be traced. {advice}: {error}") from error
    agreement = sum(map(_agreement, expected, found), Counts())
    if not agreement.gold:
        raise DataError("the model finds no pair to check; give --reviews of its own domain")
    if agreement.f1 < MIN_AGREEMENT:
        advice = "; try --fp32" if int8 else ""
        raise DataError(f"the export matches only {agreement.f1:.1%} of the pairs{advice}")
    return agreement


def _exportable(loaded: backend.TorchBackend) -> tuple[SpanMlt | MtTsmsa, TransformerWordsIndexer]:
    model, (indexer, *others) = loaded.model, loaded.reader.token_indexers.values()
    if not isinstance(model, SpanMlt | MtTsmsa):
        raise DataError(f"SpanMlt and MT-TSMSA can be exported, but not {type(model).__name__}")
    if others or not isinstance(indexer, TransformerWordsIndexer):
        raise DataError("only a model that embeds with transformer_words alone can be exported")
    return model, indexer


def _copy_settings(unpacked: Path, folder: Path) -> None:
    """Copies what fine-tuning needs. A run's logs and the paths of its data stay behind."""
    config = json.loads((unpacked / "config.json").read_bytes())
    wanted = [name.partition("/")[0] for name in config.get("include_in_archive") or ()]

    def skipped(parent: str, names: list[str]) -> list[str]:
        if Path(parent) != unpacked:
            return [".lock"]
        return [n for n in names if not any(fnmatch(n, own) for own in ("vocabulary", *wanted))]

    shutil.copytree(unpacked, folder, ignore=skipped)
    shutil.copymode(folder.parent, folder)  # A temporary folder is private.
    needed = {key: config[key] for key in ("dataset_reader", "model")}
    needed["model"].pop("threshold", None)  # The manifest holds it.
    (folder / "config.json").write_text(json.dumps(needed))


def _write(
    model: SpanMlt | MtTsmsa, reader: ReviewReader, indexer: TransformerWordsIndexer, folder: Path
) -> None:
    splitter = reader.splitter
    texts = ("a " * splitter.max_pieces, "a b c")
    windows = [splitter(Review(text))[0] for text in texts]
    (key,) = reader.token_indexers
    convention = convention_id(reader.convention, model.vocab)
    write_graphs(model, key, convention, exported.graph_inputs(indexer.pieces, windows), folder)
    indexer.pieces.save(folder / TOKENIZER)
    taggers = [model.term_tagger, model.opinion_tagger] if isinstance(model, MtTsmsa) else []
    manifest = Manifest(
        kind="tags" if taggers else "spans",
        language=splitter.segmenter.language,
        skips_other_languages=splitter.skips_other_languages,
        max_pieces=splitter.max_pieces,
        context_pieces=splitter.context_pieces,
        unknown_id=indexer.pieces.unknown_id,
        threshold=model.threshold,
        sums_overlaps=model.sums_overlaps,
        labels={head: [*names] for head, names in model.labels.names.items()},
        calibrations=model.calibrations,
        # JSON has no infinity.
        chains=[tuple(np.maximum(p, -1e30).tolist() for p in chain_of(t.crf)) for t in taggers],
    )
    manifest.write(folder)


def _extracted(
    extractor: BaseExtractor, reviews: Sequence[Review], like: Sequence[Review] = ()
) -> list[Review]:
    """Finds the reviews' pairs, and then answers the aspects that it found, or those of `like`."""
    found = list(extractor.stream(replace(review, aspects=None) for review in reviews))
    asked = (replace(r, aspects=f.aspects) for r, f in zip(reviews, like or found, strict=False))
    return [*found, *extractor.stream(asked)]


def _agreement(expected: Review, found: Review) -> Counts:
    """Counts the pairs that have one of the same polarity in about the same place.

    Rounding can tip a near-tie between two boundaries or two of many categories, in a sound export.
    """
    return match_pairs(expected.pairs or (), found.pairs or (), is_near)
