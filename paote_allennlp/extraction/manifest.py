"""An exported model's folder, and the description in it."""

import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from paote_allennlp.confinement import refuse_outside_links
from paote_allennlp.errors import DataError
from paote_allennlp.evaluation.calibration import Calibrations
from paote_allennlp.files.versions import FORMAT, refuse_newer

MANIFEST = "model.json"
TOKENIZER = "tokenizer.json"
WEIGHTS = "weights.bin"
TRAINING = "training"
"""This folder holds what an archive does, with an index in place of the weights."""
WEIGHT_INDEX = "weights.json"
ARCHIVE = "model.tar.gz"
ARCHIVE_WEIGHTS = "weights.th"
READY = Path(__file__).parents[1] / "ready"
"""This English model comes with the package."""
READY_MULTILINGUAL = READY.with_name("ready_multilingual")
"""So does this one, which reads the reviews that are in ten other languages."""

ChainLists = tuple[list[float], list[list[float]], list[float]]


def is_export(model: Path) -> bool:
    """Tells an exported folder from an archive, which is a folder too once it is unpacked."""
    return model.is_dir() and not (model / ARCHIVE_WEIGHTS).exists()


class Manifest(BaseModel):
    """Describes an export, which also holds a tokenizer, two graphs and their shared weights."""

    format: int = FORMAT
    kind: Literal["spans", "tags"]
    language: str
    skips_other_languages: bool = False
    max_pieces: int
    context_pieces: int = 0
    unknown_id: int
    threshold: float
    """An export holds its threshold only here, so fine-tuning reads it from here."""
    sums_overlaps: bool = False
    labels: dict[str, list[str]]
    """Each label head has these classes."""
    calibrations: Calibrations
    chains: list[ChainLists] = []
    """A tagger has transition scores for terms, and others for an aspect's opinions."""

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / MANIFEST
        if not (path.is_file() or path.is_symlink()):
            raise DataError(f"{folder} has no {MANIFEST}; it is not a folder from `paote export`")
        refuse_outside_links(folder)
        try:
            content = json.loads(path.read_bytes())
            refuse_newer(folder, content["format"])
            if content["format"] == 1:
                labels = {"polarity": content["polarities"], "category": content["categories"]}
                content |= {"labels": labels, "format": FORMAT}
            return cls.model_validate(content)
        except (json.JSONDecodeError, ValidationError, KeyError, TypeError) as error:
            raise DataError(f"{path} is damaged: {error}") from error

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(self.model_dump_json(indent=1), encoding="utf-8")
