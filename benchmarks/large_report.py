"""Times `paote report` on many reviews: `python -m benchmarks.large_report PAIRS.jsonl SIZE...`.

The extraction is repeated to each size, with ids, products, ratings and dates drawn at random.
"""

import random
import sys
from datetime import date, timedelta
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import timed
from paote_allennlp.files import json_text

_PRODUCTS, _DAYS = 3_000, 700


def write_reviews(source: Path, size: int, path: Path) -> None:
    draws = random.Random(1)
    with source.open("rb") as lines, path.open("w", encoding="utf-8") as file:
        for number, line in zip(range(size), cycle(lines)):
            fields = {
                "id": number,
                "product": f"P{int(draws.paretovariate(0.4)) % _PRODUCTS}",
                "rating": draws.randint(1, 5),
                "date": str(date(2023, 1, 1) + timedelta(draws.randrange(_DAYS))),
            }
            file.write(json_text.dumps(json_text.loads(line.decode()) | fields))


if __name__ == "__main__":
    for size in map(int, sys.argv[2:]):
        with TemporaryDirectory() as folder:
            write_reviews(Path(sys.argv[1]), size, pairs := Path(folder, "pairs.jsonl"))
            for output in (Path(folder, f"report.{ending}") for ending in ("html", "json")):
                seconds, memory = timed("paote", "report", pairs, "-o", output)
                figures = f"{seconds:.1f} s, {memory:.2f} GB, {output.stat().st_size / 1e6:.1f} MB"
                print(f"{size:,} reviews to {output.name}: {figures}", flush=True)
