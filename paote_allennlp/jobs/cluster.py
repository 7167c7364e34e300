"""The same extraction on Ray Data, into a folder of parts."""

import os
import pickle
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

from paote_allennlp.extraction.extractor import BaseExtractor, chunks_of
from paote_allennlp.files import inputs
from paote_allennlp.files.saving import atomic, claim, sole_writer
from paote_allennlp.jobs.bulk import Summary, append_rows, naming
from paote_allennlp.jobs.resuming import job_name, whole_rows

LOCAL = "local"
DONE = "_SUCCESS"


def extract_on_ray(
    model: Path, files: Sequence[Path], options: inputs.ReadOptions, folder: Path, address: str
) -> Summary:
    """The parts, joined in the order of their names, are what one process would write.

    A part is written whole and has a fixed name, so a retry or a rerun cannot double a row.
    """
    for file in files:
        inputs.read(file, options)
    folder = folder.resolve()
    places = [file.resolve() for file in files]

    def read(item: dict[str, Any]) -> Iterator[dict[str, Any]]:
        number = int(item["id"])
        rows = inputs.read(places[number], options)
        for index, chunk in enumerate(
            chunks_of(naming(files[number], rows) if files[1:] else rows)
        ):
            part = folder / f"part-{number:06}-{index:08}.jsonl"
            yield {"part": str(part), "rows": pickle.dumps(chunk)}

    with sole_writer(folder):
        claim(folder, job_name([*files, model], options))
        with _connected(address) as ray:
            context = ray.data.DataContext.get_current()
            context.target_max_block_size = 2**17  # About one chunk, so that all workers get some.
            cores = int(ray.cluster_resources()["CPU"])
            results = (
                ray.data.from_items([{"id": number} for number in range(len(files))])
                # Reading takes little, and must not wait for a core that a worker holds.
                .flat_map(read, num_cpus=0, compute=ray.data.TaskPoolStrategy(size=cores))
                .map(
                    _Worker,
                    fn_constructor_args=[model.resolve()],
                    num_cpus=1,
                    compute=ray.data.ActorPoolStrategy(size=cores),
                )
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

        self._extractor = BaseExtractor(exported.load(model))

    def __call__(self, item: dict[str, Any]) -> dict[str, Any]:
        part = Path(item["part"])
        if not part.exists():
            with atomic(part) as draft, draft.open("wb") as file:
                append_rows(self._extractor.stream(pickle.loads(item["rows"])), file, Summary())
        with part.open("rb") as file:
            return {"part": item["part"], "summary": pickle.dumps(whole_rows(file))}


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    """A local Ray listens on loopback and reports to no one."""
    with tempfile.TemporaryDirectory() as home:
        # Even with statistics off, Ray asks the clouds' metadata services where it is running,
        # unless this file is in the home folder.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        private = {
            "HOME": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        }
        with mock.patch.dict(os.environ, private if address == LOCAL else {}):
            import ray.data  # Here, since Ray reads its settings as it is imported.

            ray.init(address, include_dashboard=False, logging_level="WARNING")
            try:
                yield ray
            finally:
                ray.shutdown()
