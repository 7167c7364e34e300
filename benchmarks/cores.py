"""Measures how many cores `paote extract` can use: `python -m benchmarks.cores REVIEWS`.

It starts more workers than a small machine has cores, and compares processor times. All that the
main process does, its start included, counts as work that cannot run in parallel.
"""

import argparse
import os
import tempfile
from pathlib import Path

from paote_allennlp.cli.main import main

_WORKERS, _CORES = 6, 16

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", help="a large file")
    os.environ["OMP_NUM_THREADS"] = str(_WORKERS)
    with tempfile.TemporaryDirectory() as scratch:
        main(["extract", parser.parse_args().reviews, "-o", str(Path(scratch, "pairs.jsonl"))])
    used = os.times()
    serial, parallel = used.user + used.system, used.children_user + used.children_system
    share = serial / (serial + parallel)
    print(f"main process {serial:.1f} s, workers {parallel:.1f} s: {share:.1%} is serial")
    print(
        f"By Amdahl's law, {_CORES} cores give {1 / (share + (1 - share) / _CORES):.1f} times one"
    )
