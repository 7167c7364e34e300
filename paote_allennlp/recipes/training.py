"""Trains a config from Python, and goes on from a checkpoint where there is one."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from paote_allennlp.errors import DataError
from paote_allennlp.extraction.manifest import ARCHIVE


def has_checkpoint(folder: Path) -> bool:
    return any(folder.glob("model_state_*.th"))


def train(
    config: Path,
    folder: Path,
    variables: Mapping[str, str],
    packages: Sequence[str] = (),
    overrides: Mapping[str, Any] | None = None,
) -> Path:
    """Trains a config, or resumes it from a checkpoint, and returns the archive.

    Training has a process of its own, which gives all its memory back.

    Args:
        config: A Jsonnet or JSON config.
        folder: The run's folder. If it holds an archive already, nothing is trained. A run without
            a checkpoint starts again.
        variables: The variables that the config reads, such as `PAOTE_DATASET`.
        packages: The modules to import first, which register parts of your own.
        overrides: Changes to the config, as in `allennlp train -o`.
    """
    if not (folder / ARCHIVE).exists():
        with ProcessPoolExecutor(1, env=dict(variables)) as process:
            try:
                process.submit(_train_here, config, folder, packages, overrides or {}).result()
            except BrokenProcessPool as error:
                end = "was killed, perhaps for lack of memory"
                raise DataError(f"training {config} {end}; the same command resumes it") from error
    return folder / ARCHIVE


def _train_here(
    config: Path, folder: Path, packages: Sequence[str], overrides: Mapping[str, Any]
) -> None:
    from allennlp.commands.train import train_model_from_file
    from allennlp.common.checks import ConfigurationError
    from allennlp.common.plugins import import_plugins

    from paote_allennlp.plugin.commands import is_run
    from paote_allennlp.plugin.overrides import overridden
    from paote_allennlp.plugin.packages import include

    import_plugins()
    include(packages)
    resumes = has_checkpoint(folder)
    if not resumes and any(folder.glob("*")) and not is_run(folder):
        raise DataError(f"{folder} holds other work; name a new folder")
    try:
        with overridden(config, overrides) as (changed, rest):
            train_model_from_file(
                changed,
                folder,
                rest,
                recover=resumes,
                force=not resumes,
                include_package=[*packages],
                return_model=False,
            )
    except ConfigurationError as error:
        raise DataError(f"training {config} failed: {error}") from error
