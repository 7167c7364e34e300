"""Changes to AllenNLP's defaults that a plugin cannot make for itself."""

import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType, SimpleNamespace

from paote_allennlp.data.files import DataError, atomic

CONFIG_VARIABLES = ("PAOTE_DATASET", "PAOTE_ENCODER", "PAOTE_SEED", "PAOTE_GLOVE")


def plugins(module: ModuleType) -> Iterator[None]:
    """Loads this plugin, and of allennlp-models only the part that downloads nothing at import."""
    yield
    others = [name for name in module.DEFAULT_PLUGINS if name != "allennlp_models"]
    vars(module)["DEFAULT_PLUGINS"] = (*others, "allennlp_models.tagging", "paote_allennlp.plugin")


def commands(module: ModuleType) -> Iterator[None]:
    """Built-in subcommands are parsed before plugins load, so ours must be registered sooner."""
    yield
    import_module("paote_allennlp.plugin.commands")


def variables(module: ModuleType) -> Iterator[None]:
    """`std.extVar` fails on an unset variable, so ours reach a config as empty strings."""
    yield
    environment = module._environment_variables
    blank = dict.fromkeys(CONFIG_VARIABLES, "")
    vars(module)["_environment_variables"] = lambda: blank | environment()


def safe_archives(module: ModuleType) -> Iterator[None]:
    """Archives are written whole or not at all, and cannot unpack outside their folder."""
    yield
    vars(module)["tarfile"] = SimpleNamespace(open=_open_archive)


@contextmanager
def _open_archive(name: str, mode: str) -> Iterator[tarfile.TarFile]:
    if mode.startswith("w"):
        # Weights hardly shrink, and deflating them takes longer than many a training epoch.
        with atomic(Path(name)) as draft, tarfile.open(draft, "w:gz", compresslevel=0) as archive:
            yield archive
        return
    try:
        with tarfile.open(name, "r:gz") as archive:
            archive.extraction_filter = tarfile.data_filter
            yield archive
    except (tarfile.TarError, EOFError) as error:
        raise DataError(f"{name} is not a whole, safe model archive: {error}") from error
