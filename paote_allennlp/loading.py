"""Opens a stored model, with the back end that its kind needs."""

from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from paote_allennlp.errors import DataError
from paote_allennlp.extraction.extractor import BaseExtractor
from paote_allennlp.extraction.hub import located
from paote_allennlp.extraction.manifest import READY, is_export
from paote_allennlp.jobs.resuming import job_name


class _Origin(NamedTuple):
    """Holds what another process needs to load the same model."""

    model: str | None
    modules: tuple[str, ...] = ()
    """These modules register the model's parts."""


class Extractor(BaseExtractor):
    """Finds aspects, opinions and pairs in reviews of any length.

    A pickle holds the model's place and not its weights, so each worker loads the model itself.
    """

    _origin: _Origin | None = None

    @classmethod
    def load(cls, model: str | PathLike[str] | None = None) -> "Extractor":
        """Opens a model, which then serves any number of calls.

        Args:
            model: An archive, an exported folder or `hf://owner/name`. The default is the ready
                English model.
        """
        path = READY if model is None else located(model)
        if not path.exists():
            raise DataError(f"the model {model} is not there")
        place = model and (str(path.absolute()) if path == Path(model) else str(model))
        # Each back end needs a runtime that the other's users need not wait for, or have.
        if is_export(path):
            from paote_allennlp.extraction import exported

            extractor = cls(exported.load(path))
            extractor._origin = _Origin(place or None)
        else:
            from paote_allennlp.plugin import backend

            extractor = cls(loaded := backend.load(path))
            extractor._origin = _Origin(place or None, loaded.modules())
        return extractor

    def __reduce__(self) -> tuple[Callable[..., "Extractor"], tuple[Any, ...]]:
        if self._origin is None:
            raise TypeError("only an Extractor from Extractor.load can be pickled")
        return _reopened, (self._origin,)


def _reopened(origin: _Origin) -> Extractor:
    """Loads a model once for all of a worker's tasks, and again if its files have changed."""
    return _loaded(origin, job_name([READY if origin.model is None else located(origin.model)], ()))


@lru_cache(maxsize=1)
def _loaded(origin: _Origin, state_of_files: str) -> Extractor:
    for module in origin.modules:
        import_module(module)
    return Extractor.load(origin.model)
