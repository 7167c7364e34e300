"""Runs a command, with a cluster's address as its last argument, on a head that has no CPUs.

Like an autoscaler, this adds a node only once a worker waits for one. Ray's own stand-in for an
autoscaler is not used, since it ends every Ray process on the machine.
"""

import os
import subprocess
import sys
import tempfile
import time

from paote_allennlp.jobs.cluster import private_ray

with private_ray(), tempfile.TemporaryDirectory() as scratch:
    os.environ["RAY_TMPDIR"] = scratch
    from ray.cluster_utils import Cluster

    cluster = Cluster(True, head_node_args={"num_cpus": 0, "include_dashboard": False})

    def waiting_workers():
        actors = cluster.global_state.actor_table(None, actor_state_name="PENDING_CREATION")
        return [actor for actor in actors.values() if "MapWorker" in actor["ActorClassName"]]

    try:
        with subprocess.Popen([*sys.argv[1:], cluster.address]) as job:
            while job.poll() is None and not waiting_workers():
                time.sleep(0.2)
            cluster.add_node(num_cpus=2)
    finally:
        cluster.shutdown()
sys.exit(job.returncode)
