"""Opens a stored model, with the back end that its kind and the size of the input need."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from importlib import import_module
from importlib.util import find_spec
from multiprocessing import current_process
from os import PathLike
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

from more_itertools import flatten, spy

from paote_allennlp.errors import DataError
from paote_allennlp.extraction.extractor import Backend, BaseExtractor, Result, Row, chunks_of
from paote_allennlp.extraction.hub import located
from paote_allennlp.extraction.manifest import READY, is_export
from paote_allennlp.jobs.resuming import job_name

_CORES_OF_AN_INTERPRETER = 4
_MOST_PROCESSES = 48
# An input must have this many chunks to repay the start of processes, and of torch on a GPU.
_CHUNKS_FOR_PROCESSES, _CHUNKS_A_CORE_FOR_A_GPU = 6, 10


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
    _export: Path | None = None

    @classmethod
    def load(cls, model: str | PathLike[str] | None = None) -> "Extractor":
        """Opens a model, which then serves any number of calls.

        Args:
            model: An archive, an exported folder or `hf://owner/name`. The default is the ready
                models, each of which reads the reviews in its languages.
        """
        path = READY if model is None else located(model)
        if not path.exists():
            raise DataError(f"the model {model} is not there")
        place = model and (str(path.absolute()) if path == Path(model) else str(model))
        # Each back end needs a runtime that the other's users need not wait for, or have.
        if is_export(path):
            from paote_allennlp.extraction import exported

            extractor = cls.of_export(path, exported.load)
            extractor._origin, extractor._export = _Origin(place or None), path.absolute()
        else:
            from paote_allennlp.plugin import backend

            extractor = cls(loaded := backend.load(path))
            extractor._origin = _Origin(place or None, loaded.modules())
        return extractor

    def by_chunk(
        self,
        rows: Iterable[Row],
        finish: Callable[[Iterable[Row]], Result],
        stop: Event | None = None,
    ) -> Iterator[Result]:
        if stop or not self._export or current_process().daemon:  # A daemon may have no children.
            return super().by_chunk(rows, finish, stop)
        return self._by_size(self._export, chunks_of(rows), finish)

    def _by_size(
        self,
        export: Path,
        chunks: Iterator[Sequence[Row]],
        finish: Callable[[Iterable[Row]], Result],
    ) -> Iterator[Result]:
        """Gives a large input to processes, where there is a GPU or more than a few cores."""
        cores, processes = min(self.backend.workers, _MOST_PROCESSES), 0
        if shutil.which("nvidia-smi") and find_spec("allennlp"):
            first, chunks = spy(chunks, _CHUNKS_A_CORE_FOR_A_GPU * cores)
            if len(first) == _CHUNKS_A_CORE_FOR_A_GPU * cores:
                from paote_allennlp.plugin.hardware import processes_for_the_gpu

                processes = min(cores, processes_for_the_gpu())
        if not (uses_gpu := bool(processes)) and cores > _CORES_OF_AN_INTERPRETER:
            first, chunks = spy(chunks, _CHUNKS_FOR_PROCESSES)
            processes = cores * (len(first) == _CHUNKS_FOR_PROCESSES)
        if not processes:
            yield from super().by_chunk(flatten(chunks), finish)
            return
        from paote_allennlp.jobs.processes import in_processes

        yield from in_processes(partial(_finished, export, uses_gpu, finish), chunks, processes)

    def __reduce__(self) -> tuple[Callable[..., "Extractor"], tuple[Any, ...]]:
        if self._origin is None:
            raise TypeError("only an Extractor from Extractor.load can be pickled")
        return _reopened, (self._origin,)


def _finished(
    export: Path, uses_gpu: bool, finish: Callable[[Iterable[Row]], Result], chunk: Sequence[Row]
) -> Result:
    return finish(_in_a_worker(export, uses_gpu).stream(chunk))


@lru_cache(maxsize=1)
def _in_a_worker(export: Path, uses_gpu: bool) -> BaseExtractor:
    load: Callable[[Path], Backend]
    if uses_gpu:
        from paote_allennlp.plugin.backend import load_export as load
    else:
        from paote_allennlp.extraction.exported import load
    return BaseExtractor.of_export(export, load)


def _reopened(origin: _Origin) -> Extractor:
    """Loads a model once for all of a worker's tasks, and again if its files have changed."""
    return _loaded(origin, job_name([READY if origin.model is None else located(origin.model)], ()))


@lru_cache(maxsize=1)
def _loaded(origin: _Origin, state_of_files: str) -> Extractor:
    for module in origin.modules:
        import_module(module)
    return Extractor.load(origin.model)
