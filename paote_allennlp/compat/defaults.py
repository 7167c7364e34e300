"""Changes to AllenNLP's defaults that a plugin cannot make for itself."""

import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from gzip import BadGzipFile
from pathlib import Path
from types import ModuleType, SimpleNamespace

from paote_allennlp.errors import DataError
from paote_allennlp.files.saving import atomic
from paote_allennlp.files.versions import MARK, refuse_newer

CONFIG_VARIABLES = (
    "PAOTE_DATASET",
    "PAOTE_LANGUAGE",
    "PAOTE_ENCODER",
    "PAOTE_SEED",
    "PAOTE_GLOVE",
    "PAOTE_MODEL",
)


def plugins(module: ModuleType) -> Iterator[None]:
    """Loads this plugin, and of allennlp-models only the part that downloads nothing at import."""
    yield
    others = [name for name in module.DEFAULT_PLUGINS if name != "allennlp_models"]
    vars(module)["DEFAULT_PLUGINS"] = (*others, "allennlp_models.tagging", "paote_allennlp.plugin")


def only_the_plugin(module: ModuleType) -> Iterator[None]:
    """AllenNLP imports every module of a package. Of ours, some need extras that it does not."""
    yield
    stock = module.import_module_and_submodules

    def import_package(package_name: str, exclude: set[str] | None = None) -> None:
        if package_name in ("paote_allennlp", "paote_allennlp.plugin"):
            import paote_allennlp.plugin  # noqa: F401
        else:
            stock(package_name, exclude)

    vars(module)["import_module_and_submodules"] = import_package


def commands(module: ModuleType) -> Iterator[None]:
    """Built-in subcommands are parsed before plugins load, so ours must be registered sooner."""
    yield
    import paote_allennlp.plugin.commands  # noqa: F401


def variables(module: ModuleType) -> Iterator[None]:
    """`std.extVar` fails on an unset variable, so ours reach a config as empty strings."""
    yield
    environment = module._environment_variables
    blank = dict.fromkeys(CONFIG_VARIABLES, "")
    vars(module)["_environment_variables"] = lambda: blank | environment()


def safe_archives(module: ModuleType) -> Iterator[None]:
    """Archives are written whole or not at all, and cannot unpack outside their folder."""
    yield
    vars(module).update(tarfile=SimpleNamespace(open=_new_archive), extracted_archive=_extracted)


@contextmanager
def _new_archive(name: str, mode: str) -> Iterator[tarfile.TarFile]:
    # Weights hardly shrink, and deflating them takes longer than many a training epoch.
    with atomic(Path(name)) as draft, tarfile.open(draft, "w:gz", compresslevel=0) as archive:
        yield archive


@contextmanager
def _extracted(name: str, cleanup: bool = True) -> Iterator[str]:
    with ExitStack() as on_exit:
        folder = tempfile.mkdtemp()
        on_exit.callback(shutil.rmtree, folder, ignore_errors=True)
        try:
            with tarfile.open(name, "r:gz") as archive:
                archive.extractall(folder, filter="data")
                # Only reading to the end makes gzip verify its checksum.
                while archive.fileobj.read(2**20):
                    pass
        except (tarfile.TarError, EOFError, BadGzipFile, zlib.error) as error:
            raise DataError(f"{name} is not a whole, safe model archive: {error}") from error
        if (mark := Path(folder, MARK)).exists():
            refuse_newer(name, mark.read_text())
        if not cleanup:
            on_exit.pop_all()
        yield folder
