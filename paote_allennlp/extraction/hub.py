"""Fetches models from the Hugging Face Hub, and publishes them there."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from os import PathLike, fspath
from pathlib import Path

from paote_allennlp.errors import DataError
from paote_allennlp.extraction import manifest
from paote_allennlp.files.versions import MARK

SCHEME = "hf://"
MULTILINGUAL = "multilingual"
"""This name stands for the ready multilingual model."""
CARD_MARK = "<!-- Generated. Remove this line to keep your own changes. -->"
_CARD = "README.md"
_ADDRESS = re.compile(rf"{SCHEME}(?P<name>[^/@]+/[^/@]+)(@(?P<revision>[^/]+))?(/(?P<file>.+))?")
_MODEL_FILES = [
    manifest.ARCHIVE,
    *(manifest.MANIFEST, manifest.TOKENIZER, manifest.WEIGHTS, "find.onnx", "answer.onnx"),
    f"{manifest.TRAINING}/*",
    *(manifest.ARCHIVE_WEIGHTS, "config.json", "meta.json", MARK, "vocabulary/*", "encoders/*"),
]
"""A repository holds an archive, an export or an unpacked archive, and other files beside it."""


def located(model: str | PathLike[str]) -> Path:
    """Returns a model's path. One at `hf://owner/name` is first fetched into the Hub's cache."""
    if (name := fspath(model)) == MULTILINGUAL and not Path(name).exists():
        return manifest.READY_MULTILINGUAL
    if not name.startswith(SCHEME):
        return Path(model)
    if not (address := _ADDRESS.fullmatch(name.rstrip("/"))):
        raise DataError(f"{name} is not of the form {SCHEME}owner/name")
    from huggingface_hub import snapshot_download  # Here, since a local model need not wait for it.

    wanted = address["file"] or _MODEL_FILES
    with _explained(f"{name} cannot be fetched"):
        folder = snapshot_download(
            address["name"], revision=address["revision"], allow_patterns=wanted
        )
    if address["file"]:
        return Path(folder, address["file"])
    if any(Path(folder, file).exists() for file in (manifest.MANIFEST, manifest.ARCHIVE_WEIGHTS)):
        return Path(folder)
    if not (archive := Path(folder, manifest.ARCHIVE)).exists():
        raise DataError(f"{name} holds neither a {manifest.ARCHIVE} nor an exported model")
    return archive


def publish(model: Path, card: str, name: str, message: str, is_public: bool) -> str:
    """Puts an archive or an export in place of the repository's model, and returns its address.

    The card replaces a generated one, but none that a person wrote.
    """
    from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi

    hub = HfApi()
    files: dict[str, Path | bytes] = {**_files_of(model)}
    with _explained(f"{name} cannot be published"):
        name = hub.create_repo(name, private=not is_public, exist_ok=True).repo_id
        present = hub.list_repo_files(name)
        if _CARD not in present or CARD_MARK in Path(hub.hf_hub_download(name, _CARD)).read_text(
            "utf-8"
        ):
            files[_CARD] = card.replace("{name}", name).encode()
        stale = [old for old in present if _is_part(old) and old not in files]
        changes: list[CommitOperationAdd | CommitOperationDelete] = [
            *map(CommitOperationDelete, stale),
            *(CommitOperationAdd(place, file) for place, file in files.items()),
        ]
        hub.create_commit(name, changes, commit_message=message)
    return f"{SCHEME}{name}"


def _files_of(model: Path) -> dict[str, Path]:
    if model.is_file():
        return {manifest.ARCHIVE: model}
    manifest.Manifest.read(model)
    files = {file.relative_to(model).as_posix(): file for file in sorted(model.rglob("[!.]*"))}
    return {place: file for place, file in files.items() if file.is_file() and _is_part(place)}


def _is_part(place: str) -> bool:
    return any(fnmatchcase(place, pattern) for pattern in _MODEL_FILES)


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The client's errors and its transport's share no narrower class.
        raise DataError(f"{failure}: {error}") from error
