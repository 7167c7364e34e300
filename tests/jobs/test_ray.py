import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

from tests.helpers import read_rows, write_rows

PAOTE = Path(sys.executable).with_name("paote")


def test_a_killed_worker_changes_nothing(exports, tmp_path):
    rows = [{"id": number, "text": f"The zipper is flimsy {number}."} for number in range(16_000)]
    write_rows(tmp_path / "a.jsonl", rows)
    (tmp_path / "b.csv").write_text("text,id\nGood grip.,x\ntoo,many,cells\n")
    command = [PAOTE, "extract", "a.jsonl", "b.csv", "--model", exports("spanmlt"), "-o"]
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


def is_writing(process, folder):
    try:
        return any(Path(file.path).parent == folder for file in process.open_files())
    except psutil.Error:
        return False
