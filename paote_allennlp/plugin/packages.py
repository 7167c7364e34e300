"""Imports the packages in which users register parts of their own."""

from collections.abc import Iterable

from allennlp.common.util import import_module_and_submodules

from paote_allennlp.errors import DataError


def include(packages: Iterable[str]) -> None:
    """Does what AllenNLP's `--include-package` does, which also looks in the current folder."""
    for package in packages:
        try:
            import_module_and_submodules(package)
        except ModuleNotFoundError as error:
            raise DataError(f"--include-package {package}: {error}") from error
