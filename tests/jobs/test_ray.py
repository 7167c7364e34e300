import ntpath
import os
import posixpath
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from paote_allennlp.jobs.cluster import private_ray
from tests.helpers import FIXTURES, ROOT, read_rows, write_rows

PAOTE = Path(sys.executable).with_name("paote")
MODEL = FIXTURES / "stored/format_1/exported"


@pytest.mark.slow
def test_a_killed_worker_changes_nothing(tmp_path):
    rows = [{"id": number, "text": f"The zipper is flimsy {number}."} for number in range(16_000)]
    write_rows(tmp_path / "a.jsonl", rows)
    (tmp_path / "b.csv").write_text("text,id\nGood grip.,x\ntoo,many,cells\n")
    command = [PAOTE, "extract", "a.jsonl", "b.csv", "--model", MODEL, "-o"]
    parts = tmp_path / "parts"
    with psutil.Popen([*command, parts, "--ray"], cwd=tmp_path, stderr=subprocess.PIPE) as job:
        killed = False
        while job.poll() is None and not killed:
            time.sleep(0.02)
            if any(parts.glob("part-000000-*")):
                writers = (p for p in job.children(recursive=True) if is_writing(p, parts))
                if killed := next(writers, None):
                    killed.kill()
        messages = job.communicate()[1].decode()
    assert killed, messages
    assert "16,001 of 16,002 rows done" in messages

    assert subprocess.run([*command, "one.jsonl"], cwd=tmp_path).returncode == 1
    joined = [row for part in sorted(parts.glob("part-*")) for row in read_rows(part)]
    assert joined == read_rows(tmp_path / "one.jsonl")
    assert {name for name in os.listdir(parts) if name[0] != "p"} == {"_JOB", "_SUCCESS"}


@pytest.mark.slow
def test_a_cluster_without_cpus_starts_with_one_worker_and_gains_more(tmp_path):
    rows = [{"id": number, "text": f"The zipper is flimsy {number}."} for number in range(16_000)]
    source, parts, log = (
        write_rows(tmp_path / "a.jsonl", rows),
        tmp_path / "parts",
        tmp_path / "log",
    )
    command = [PAOTE, "extract", source, "--model", MODEL, "-o", parts, "--ray"]
    cluster = [sys.executable, "-m", "tests.jobs.empty_cluster", *command]
    with log.open("w") as file, psutil.Popen(cluster, cwd=ROOT, stderr=file) as job:
        # The first worker is paused, so that the job cannot end before the pool has had to grow.
        workers, deadline = [], time.monotonic() + 600
        try:
            while job.poll() is None and len(workers) < 2 and time.monotonic() < deadline:
                time.sleep(0.02)
                for process in job.children(recursive=True):
                    if process not in workers and is_writing(process, parts):
                        workers.append(process)
                        workers[0].suspend()
        finally:
            for worker in workers:
                worker.resume()
    assert (job.returncode, len(workers)) == (0, 2), log.read_text()
    joined = [row for part in sorted(parts.glob("part-*")) for row in read_rows(part)]
    assert [row["id"] for row in joined] == [*range(16_000)]


@pytest.mark.slow
def test_a_large_file_is_split_and_a_lost_node_changes_nothing(tmp_path):
    rows = [{"id": number, "text": f"The zipper is flimsy {number}."} for number in range(16_000)]
    source, parts = write_rows(tmp_path / "a.jsonl", rows), tmp_path / "parts"
    command = [sys.executable, "-m", "tests.jobs.failing_cluster", MODEL, source, parts]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr[-4000:]
    parts_at_the_loss, counted = map(int, done.stdout.splitlines()[-1].split())
    written = sorted(parts.glob("part-*"))
    assert len({part.name.split("-")[1] for part in written}) == 13
    assert 0 < parts_at_the_loss < len(written)
    assert [row["id"] for part in written for row in read_rows(part)] == [*range(counted)]
    assert counted == 16_000


@pytest.mark.parametrize("paths", [posixpath, ntpath], ids=["POSIX", "Windows"])
def test_ray_finds_the_file_that_keeps_it_from_asking_where_it_is(paths, monkeypatch):
    monkeypatch.setenv("USERPROFILE", "C:\\Users\\Ada")
    monkeypatch.delenv("RAY_USAGE_STATS_ENABLED", raising=False)
    before = dict(os.environ)
    with private_ray():
        assert Path(paths.expanduser("~/ray_bootstrap_config.yaml")).read_text() == "{}"
        assert os.environ["RAY_USAGE_STATS_ENABLED"] == "0"
    assert os.environ == before


def is_writing(process, folder):
    try:
        return any(Path(file.path).match(f"{folder}/*part-*") for file in process.open_files())
    except psutil.Error:
        return False
