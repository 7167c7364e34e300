"""A transformer's tokenizer and config, kept with the run so that its archive loads offline."""

import hashlib
import json
import tempfile
from pathlib import Path
from typing import NamedTuple, Optional

from filelock import FileLock
from transformers import CONFIG_MAPPING, AutoConfig, AutoTokenizer, PreTrainedConfig

from paote_allennlp.confinement import is_stored
from paote_allennlp.errors import DataError
from paote_allennlp.files.saving import atomic

FOLDER = "encoders"
"""A config lists this folder under `include_in_archive`."""


class EncoderFiles(NamedTuple):
    folder: Path
    unknown_id: int
    marker_id: int
    mask_id: int = 0


def stored_path(source: str, serialization_dir: Optional[str]) -> Path:
    name = hashlib.sha256(source.encode()).hexdigest()[:12]
    return Path(serialization_dir or tempfile.mkdtemp(), FOLDER, name)


def encoder_files(model_name: str, serialization_dir: Optional[str]) -> EncoderFiles:
    """Returns the stored files, which are fetched the first time that they are asked for."""
    folder = stored_path(model_name, serialization_dir)
    ids = folder / "special_ids.json"
    if not is_stored(ids, model_name):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):  # Distributed workers share the folder.
            if not ids.exists():
                _store(model_name, ids)
    return EncoderFiles(folder, **json.loads(ids.read_bytes()))


def stored_config(folder: Path) -> PreTrainedConfig:
    """Reads a text encoder's config. The config of another kind of model can fetch its parts."""
    name = PreTrainedConfig.get_config_dict(folder)[0].get("model_type")
    kind = CONFIG_MAPPING[name] if name in CONFIG_MAPPING else PreTrainedConfig  # noqa: SIM401
    if kind.sub_configs or not hasattr(kind, "vocab_size"):
        raise DataError(f"the model's encoder is a {name!r:.80}, which is no known text encoder")
    return AutoConfig.from_pretrained(folder, trust_remote_code=False)


def _store(model_name: str, ids: Path) -> None:
    AutoConfig.from_pretrained(model_name).save_pretrained(ids.parent)
    tokenizer = AutoTokenizer.from_pretrained(model_name)
    tokenizer.backend_tokenizer.save(str(ids.with_name("tokenizer.json")))
    marker = tokenizer.eos_token_id if tokenizer.sep_token_id is None else tokenizer.sep_token_id
    unknown = marker if tokenizer.unk_token_id is None else tokenizer.unk_token_id
    mask = unknown if tokenizer.mask_token_id is None else tokenizer.mask_token_id
    with atomic(ids) as draft:
        draft.write_text(json.dumps({"unknown_id": unknown, "marker_id": marker, "mask_id": mask}))
