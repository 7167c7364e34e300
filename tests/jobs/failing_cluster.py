"""Extracts a file, in small portions, on two nodes on loopback. One is lost midway."""

import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from paote_allennlp.files.inputs import ReadOptions, portions
from paote_allennlp.jobs.cluster import extract_on_ray, private_ray

model, source, parts = map(Path, sys.argv[1:])
portions.PORTION_BYTES = 2**16

with private_ray(), tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as thread:
    os.environ["RAY_TMPDIR"] = scratch
    from ray.cluster_utils import Cluster

    cluster = Cluster(True, head_node_args={"num_cpus": 1, "include_dashboard": False})
    doomed = cluster.add_node(num_cpus=1)

    def lose_a_node():
        deadline = time.monotonic() + 300
        while not any(parts.glob("part-*")) and time.monotonic() < deadline:
            time.sleep(0.02)
        doomed.kill_all_processes(check_alive=False, allow_graceful=False)
        return len([*parts.glob("part-*")])

    try:
        loss = thread.submit(lose_a_node)
        summary = extract_on_ray(model, [source], ReadOptions(), parts, cluster.address)
        print(loss.result(), summary.rows)
    finally:
        cluster.shutdown()
