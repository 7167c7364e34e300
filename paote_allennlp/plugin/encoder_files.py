"""A transformer's tokenizer and config, kept with the run so that its archive loads offline."""

import hashlib
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple, Optional

from filelock import FileLock
from transformers import AutoConfig, AutoTokenizer

from paote_allennlp.files.saving import atomic

FOLDER = "encoders"
"""What a config lists under `include_in_archive`."""

restoring = ContextVar("restoring", default=False)
"""True while a trained model is being loaded, when the base weights are not needed."""


@contextmanager
def without_base_weights() -> Iterator[None]:
    token = restoring.set(True)
    try:
        yield
    finally:
        restoring.reset(token)


class EncoderFiles(NamedTuple):
    folder: Path
    unknown_id: int
    marker_id: int
    mask_id: int = 0


def stored_path(source: str, serialization_dir: Optional[str]) -> Path:
    name = hashlib.sha256(source.encode()).hexdigest()[:12]
    return Path(serialization_dir or tempfile.mkdtemp(), FOLDER, name)


def encoder_files(model_name: str, serialization_dir: Optional[str]) -> EncoderFiles:
    """The stored files, which are fetched the first time that they are asked for."""
    folder = stored_path(model_name, serialization_dir)
    ids = folder / "special_ids.json"
    if not ids.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):  # Distributed workers share the folder.
            if not ids.exists():
                _store(model_name, ids)
    return EncoderFiles(folder, **json.loads(ids.read_bytes()))


def _store(model_name: str, ids: Path) -> None:
    AutoConfig.from_pretrained(model_name).save_pretrained(ids.parent)
    tokenizer = AutoTokenizer.from_pretrained(model_name)
    tokenizer.backend_tokenizer.save(str(ids.with_name("tokenizer.json")))
    marker = tokenizer.eos_token_id if tokenizer.sep_token_id is None else tokenizer.sep_token_id
    unknown = marker if tokenizer.unk_token_id is None else tokenizer.unk_token_id
    mask = unknown if tokenizer.mask_token_id is None else tokenizer.mask_token_id
    with atomic(ids) as draft:
        draft.write_text(json.dumps({"unknown_id": unknown, "marker_id": marker, "mask_id": mask}))
