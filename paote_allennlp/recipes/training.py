"""Trains a config from Python, and goes on from a checkpoint where there is one."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from paote_allennlp.errors import DataError
from paote_allennlp.extraction.manifest import ARCHIVE


def has_checkpoint(folder: Path) -> bool:
    return any(folder.glob("model_state_*.th"))


def train(
    config: Path, folder: Path, variables: Mapping[str, str], packages: Sequence[str] = ()
) -> Path:
    """Returns the archive in `folder`, after training it if it is not there yet.

    `variables` are the config's, such as `PAOTE_DATASET`. Training has a process of its own, which
    gives all its memory back, and which imports `packages` for the parts that they register.
    """
    if not (folder / ARCHIVE).exists():
        with ProcessPoolExecutor(1, env=dict(variables)) as process:
            try:
                process.submit(_train_here, config, folder, packages).result()
            except BrokenProcessPool as error:
                end = "was killed, perhaps for lack of memory"
                raise DataError(f"training {config} {end}; the same command resumes it") from error
    return folder / ARCHIVE


def _train_here(config: Path, folder: Path, packages: Sequence[str]) -> None:
    from allennlp.commands.train import train_model_from_file
    from allennlp.common.checks import ConfigurationError
    from allennlp.common.plugins import import_plugins

    from paote_allennlp.plugin.packages import include

    import_plugins()
    include(packages)
    resumes = has_checkpoint(folder)
    try:
        train_model_from_file(
            config,
            folder,
            recover=resumes,
            force=not resumes,
            include_package=[*packages],
            return_model=False,
        )
    except ConfigurationError as error:
        raise DataError(f"training {config} failed: {error}") from error
