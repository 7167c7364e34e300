import os
import signal
from itertools import count, islice

import pytest

from paote_allennlp import Extractor, loading
from paote_allennlp.errors import DataError
from paote_allennlp.extraction import extractor
from paote_allennlp.jobs.processes import in_processes
from paote_allennlp.records import Review
from tests.helpers import paote, write_rows

TEXTS = ["The zipper is flimsy.", "La pantalla es muy oscura.", "배송이 너무 느려요", ""]


@pytest.fixture
def many_cores(monkeypatch):
    """Makes a few rows a large input, and two cores many."""
    monkeypatch.setattr(extractor, "CHUNK_SIZE", (1_000, 3))
    monkeypatch.setattr(loading, "_CORES_OF_AN_INTERPRETER", 1)
    monkeypatch.setenv("OMP_NUM_THREADS", "2")


def test_processes_write_what_one_does(tmp_path, capsys, request):
    rows = [{"id": n, "text": f"{text} {n}"} for n, text in enumerate(TEXTS * 10)]
    source = write_rows(tmp_path / "in.jsonl", [*rows[:20], {"text": []}, *rows[20:]])

    def extracted(name):
        with pytest.raises(SystemExit):
            paote("extract", source, "-o", tmp_path / name)
        return (tmp_path / name).read_bytes(), capsys.readouterr().err

    alone = extracted("alone.jsonl")
    request.getfixturevalue("many_cores")
    assert extracted("together.jsonl") == alone
    assert "30 of 41 rows done. 10 were skipped" in alone[1]


def test_only_a_large_input_leaves_this_process(many_cores):
    def processes(rows):
        return {*Extractor.load().by_chunk([Review("Good grip.")] * rows, lambda _: os.getpid())}

    assert processes(9) == {os.getpid()}
    assert os.getpid() not in processes(30)


def test_an_endless_input_is_read_only_a_little_ahead():
    numbers = count()
    results = in_processes(abs, numbers, 2)
    assert [*islice(results, 3)] == [0, 1, 2]
    results.close()
    assert next(numbers) == 7


def test_a_killed_worker_is_named():
    with pytest.raises(DataError, match="a worker was killed, perhaps for lack of memory"):
        [*in_processes(lambda _: os.kill(os.getpid(), signal.SIGKILL), range(3), 1)]
