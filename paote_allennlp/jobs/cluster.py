"""Runs extraction on Ray Data, into a folder of parts."""

import os
import pickle
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from paote_allennlp.extraction.extractor import CHUNK_SIZE, BaseExtractor, chunks_of
from paote_allennlp.files import inputs
from paote_allennlp.files.saving import atomic, claim, sole_writer
from paote_allennlp.jobs.bulk import Summary, append_rows, naming
from paote_allennlp.jobs.resuming import job_name, whole_rows

LOCAL = "local"
DONE = "_SUCCESS"

_READERS_OF_AN_EMPTY_CLUSTER = 8


def extract_on_ray(
    model: Path, files: Sequence[Path], options: inputs.ReadOptions, folder: Path, address: str
) -> Summary:
    """Writes parts that, joined in the order of their names, are what one process would write.

    A part is written whole and has a fixed name, so a retry or a rerun cannot double a row.
    """
    for file in files:
        inputs.read(file, options)
    folder = folder.resolve()
    places = [file.resolve() for file in files]

    portions = [
        (n, own) for n, file in enumerate(files) for own in inputs.in_portions(file, options)
    ]

    def read(item: dict[str, Any]) -> Iterator[dict[str, Any]]:
        number, own = portions[int(item["id"])]
        rows = inputs.read(places[number], own)
        for index, chunk in enumerate(
            chunks_of(naming(files[number], rows) if files[1:] else rows)
        ):
            part = folder / f"part-{item['id']:06}-{index:08}.jsonl"
            yield {"part": str(part), "rows": pickle.dumps(chunk)}

    with sole_writer(folder):
        claim(folder, job_name([*files, model], (portions, CHUNK_SIZE)))
        with _connected(address) as ray:
            context = ray.data.DataContext.get_current()
            context.target_max_block_size = 2**16  # About one chunk, so that all workers get some.
            # A cluster that has scaled to zero lists no CPUs. It grows when a worker waits for one.
            cores = int(ray.cluster_resources().get("CPU", 0))
            readers = ray.data.TaskPoolStrategy(size=cores or _READERS_OF_AN_EMPTY_CLUSTER)
            workers = ray.data.ActorPoolStrategy(min_size=cores or 1)
            results = (
                ray.data.from_items([{"id": number} for number in range(len(portions))])
                # Reading takes little, and must not wait for a core that a worker holds.
                .flat_map(read, num_cpus=0, compute=readers)
                .map(_Worker, fn_constructor_args=[model.resolve()], num_cpus=1, compute=workers)
                .take_all()
            )
        for draft in folder.glob(".part-*.partial"):
            draft.unlink()
        (folder / DONE).touch()
    summaries = [pickle.loads(r["summary"]) for r in sorted(results, key=lambda r: r["part"])]
    return sum(summaries, Summary())


class _Worker:
    def __init__(self, model: Path) -> None:
        from paote_allennlp.extraction import exported  # Here, since only a worker runs the model.

        self._extractor = BaseExtractor.of_export(model, exported.load)

    def __call__(self, item: dict[str, Any]) -> dict[str, Any]:
        part = Path(item["part"])
        if not part.exists():
            with atomic(part) as draft, draft.open("wb") as file:
                append_rows(self._extractor, pickle.loads(item["rows"]), file, Summary())
        with part.open("rb") as file:
            return {"part": item["part"], "summary": pickle.dumps(whole_rows(file))}


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    with private_ray() if address == LOCAL else nullcontext():
        import ray.data  # Here, since Ray reads its settings as it is imported.

        ray.init(address, include_dashboard=False, logging_level="WARNING")
        try:
            yield ray
        finally:
            ray.shutdown()


@contextmanager
def private_ray() -> Iterator[None]:
    """A Ray that is imported and started in this block listens on loopback and tells no one."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        # Even with statistics off, Ray asks the clouds' metadata services where it is running,
        # unless this file is in the home folder.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        private = {
            "HOME": home,
            "USERPROFILE": home,  # On Windows, Python finds the home folder by this one alone.
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        }
        with _environment(private):
            yield


@contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)
