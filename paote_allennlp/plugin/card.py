"""Writes the card that goes with a model to the Hugging Face Hub."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from paote_allennlp.corpora.catalogue import BENCHMARKS
from paote_allennlp.extraction.hub import CARD_MARK
from paote_allennlp.extraction.labels import HEADS
from paote_allennlp.extraction.manifest import is_export
from paote_allennlp.plugin.encoder_files import stored_path
from paote_allennlp.plugin.training.fine_tuning import TYPE, training_files

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_CARD = """---
language: {language}
tags: [paote-allennlp, aspect-based-sentiment-analysis]
---
{mark}

# Aspect-opinion pairs in reviews

This model finds what a review talks about, and what it says of it.
It runs with the Python package `paote-allennlp`.

```sh
paote extract reviews.csv --model hf://{{name}} -o pairs.jsonl
```

| | |
| --- | --- |
{rows}
"""


def card_of(model: Path) -> str:
    """Describes an archive or an export. `{name}` stands for its repository, and no path is told.

    An archive's dev scores are taken from the run's folder, if it is still there.
    """
    with training_files(model) as unpacked:
        config = json.loads(Path(unpacked, "config.json").read_bytes())
        base = stored_path(TYPE, str(unpacked))
        parts = json.loads(base.read_bytes()) if base.exists() else config
        facts = [*_facts(parts, config, Path(unpacked))]
    if model.is_file() and (metrics := model.with_name("metrics.json")).exists():
        facts += _scores(json.loads(metrics.read_bytes()))
    facts.append(("Stored as", "an ONNX export" if is_export(model) else "an AllenNLP archive"))
    language = json.dumps(parts["dataset_reader"].get("language", "en"))
    rows = "\n".join(f"| {name} | {value} |" for name, value in facts)
    return _CARD.format(language=language, mark=CARD_MARK, rows=rows)


def _facts(parts: Any, config: Any, folder: Path) -> Iterator[tuple[str, str]]:
    yield "Model", f"`{parts['model']['type']}`" + ", fine-tuned" * (parts is not config)
    for indexer in parts["dataset_reader"].get("token_indexers", {}).values():
        name = indexer.get("model_name", "")
        if _HUB_NAME.fullmatch(name) and not Path(name).exists():
            yield "Encoder", f"`{name}`"
    if source := config.get("train_data_path"):
        members = str(source).rpartition(":")[0].split("+")
        names = (
            f"`{name}`" if name in BENCHMARKS else "the publisher's own data" for name in members
        )
        yield "Trained on", ", ".join(dict.fromkeys(names))
    for head in HEADS:
        if (labels := folder / "vocabulary" / f"{head.namespace}.txt").exists():
            yield f"Classes of {head.name}", str(len(labels.read_bytes().splitlines()))


def _scores(metrics: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for key, value in metrics.items():
        if task := re.fullmatch(r"best_validation_(\w+)_f1", key):
            yield f"Dev F1, {task[1]}", f"{100 * value:.1f}"
