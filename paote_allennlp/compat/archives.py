"""Makes AllenNLP treat an archive as data, and write one whole or not at all."""

import json
import re
import sys
import tarfile
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from gzip import BadGzipFile
from os import PathLike, fspath
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from paote_allennlp.confinement import confined, is_confined, is_named, refuse_outside_links
from paote_allennlp.errors import DataError
from paote_allennlp.extraction.hub import SCHEME, located
from paote_allennlp.files.saving import atomic
from paote_allennlp.files.versions import MARK, refuse_newer

# The arguments through which the parts of AllenNLP 2.10.1 reach a file, a URL or the Hub.
_OUTWARD = re.compile(
    r".*_(files?|path|dir|kwargs)|.*directory|.*model_name|pretrained_model|transformers"
)


def safe_archives(module: ModuleType) -> Iterator[None]:
    """Unpacks and checks an archive before AllenNLP builds from it, and confines the building."""
    yield
    from allennlp.common.params import parse_overrides

    stock = module.load_archive

    @wraps(stock)
    def load_archive(
        archive_file: str | PathLike[str],
        cuda_device: int = -1,
        overrides: str | dict[str, Any] = "",
        weights_file: str | None = None,
    ) -> Any:
        given = overrides if isinstance(overrides, dict) else parse_overrides(overrides)
        name = fspath(archive_file)
        path = located(name) if name.startswith(SCHEME) else module.cached_path(name)
        with _unpacked(path, archive_file) as folder, confined(_settings_in(given)):
            return stock(folder, cuda_device, overrides, weights_file)

    vars(module).update(
        tarfile=SimpleNamespace(open=_new_archive),
        extracted_archive=lambda path: _unpacked(path, path),
        load_archive=load_archive,
    )


def _settings_in(overrides: Mapping[str, Any]) -> Iterator[object]:
    for value in overrides.values():
        yield value
        if isinstance(value, Mapping):
            yield from _settings_in(value)


@contextmanager
def _new_archive(name: str, mode: str) -> Iterator[tarfile.TarFile]:
    # Weights hardly shrink, and deflating them takes longer than many a training epoch.
    with atomic(Path(name)) as draft, tarfile.open(draft, "w:gz", compresslevel=0) as archive:
        yield archive


@contextmanager
def _unpacked(path: str | PathLike[str], name: object) -> Iterator[str]:
    """Gives the checked folder of an archive, which may be unpacked already."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(path if Path(path).is_dir() else scratch)
        try:
            if not Path(path).is_dir():
                _extract(path, folder)
        except (tarfile.TarError, EOFError, BadGzipFile, zlib.error) as error:
            raise DataError(f"{name} is not a whole, safe model archive: {error}") from error
        refuse_outside_links(folder)
        if (folder / MARK).exists():
            refuse_newer(name, (folder / MARK).read_text())
        try:
            # AllenNLP runs the file as Jsonnet, which can import files and read the environment.
            json.loads((folder / "config.json").read_text(encoding="utf-8"))
        except (FileNotFoundError, ValueError) as error:
            raise DataError(f"{name} needs a config.json of plain JSON: {error}") from error
        yield str(folder)


def _extract(path: str | PathLike[str], folder: Path) -> None:
    with tarfile.open(path, "r:gz") as archive:
        archive.extractall(folder, filter=_plain_member)
        # Only reading to the end makes gzip verify its checksum.
        while archive.fileobj.read(2**20):
            pass


def _plain_member(member: tarfile.TarInfo, folder: str) -> tarfile.TarInfo:
    if not (member.isfile() or member.isdir()):
        raise tarfile.FilterError(f"{member.name!r} is a link or a device")
    return tarfile.data_filter(member, folder)


def registered_parts_only(module: ModuleType) -> Iterator[None]:
    """Stops AllenNLP from importing a stored config's `type` as the path of a class."""
    yield
    from allennlp.common.params import Params

    resolve, pop_choice = module.Registrable.resolve_class_name.__func__, Params.pop_choice

    def resolve_class_name(cls: Any, name: str) -> Any:
        _require_registered(name, [*cls._registry[cls]])
        return resolve(cls, name)

    def pop_registered(self: Any, key: str, choices: list[Any], *args: Any, **kwargs: Any) -> Any:
        if key == "type" and key in self:
            _require_registered(self[key], choices)
        return pop_choice(self, key, choices, *args, **kwargs)

    module.Registrable.resolve_class_name = classmethod(resolve_class_name)
    Params.pop_choice = pop_registered


def _require_registered(name: object, registered: list[str]) -> None:
    if is_confined() and name not in registered:
        raise DataError(
            f"the model needs the part {name!r:.100}, which is not registered. Name the module "
            "that registers it with --include-package, or in Python import that module first"
        )


def own_files_only(module: ModuleType) -> Iterator[None]:
    """Refuses a stored config's settings that lead outside the model.

    Our parts look for their files inside the model, and a user's parts answer for themselves.
    """
    yield
    stock = module.create_kwargs

    def create_kwargs(constructor: Any, cls: type, params: Any, **extras: Any) -> Any:
        for key, value in params.as_dict(quiet=True).items() if is_confined() else ():
            leads_out = (
                key == "serialization_dir"
                or (isinstance(value, Mapping) and "_pretrained" in value)
                or (value and cls.__module__.startswith("allennlp") and _OUTWARD.fullmatch(key))
            )
            if leads_out and not is_named(value):
                step = "as PAOTE_ENCODER" if key == "model_name" else "in AllenNLP's --overrides"
                raise DataError(
                    f"the model's {params.history}{key} is {value!r:.200}, which lies outside "
                    f"the model. If you trust that, name it yourself {step}"
                )
        return stock(constructor, cls, params, **extras)

    vars(module)["create_kwargs"] = create_kwargs


def included_pipelines_only(module: ModuleType) -> Iterator[None]:
    """Stops a stored config from importing a spaCy pipeline, or from having one installed."""
    yield
    from spacy.util import get_installed_models

    stock = module.get_spacy_model

    def get_spacy_model(name: str, *args: Any, **kwargs: Any) -> Any:
        if is_confined() and not (name in sys.modules and name in get_installed_models()):
            raise DataError(
                f"the model needs the spaCy pipeline {name!r:.100}. If you trust that, install it "
                "and name it with --include-package"
            )
        return stock(name, *args, **kwargs)

    vars(module)["get_spacy_model"] = get_spacy_model
