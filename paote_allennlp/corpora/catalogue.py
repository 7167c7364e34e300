"""Names the public benchmarks, and fetches their files."""

import json
import os
from pathlib import Path
from typing import Any

import pooch

from paote_allennlp.errors import DataError

YEARS = ("14lap", "14res", "15res", "16res")

BENCHMARKS = {
    **{f"fan2019/{name}": f"fan2019/{name}/{{}}.tsv" for name in YEARS},
    "chen2020/14lap": "chen2020/2014LapStandard.{}",
    "chen2020/14res": "chen2020/2014ResStandard.{}",
    "chen2020/15res": "chen2020/2015ResStandard.{}",
    "wang2017/14lap": "wang2017/lap14/{}",
    "wang2017/14res": "wang2017/res14/{}",
    "wang2017/15res": "wang2017/res15/{}",
    **{f"aste_v2/{name}": f"aste_v2/{name}/{{}}_triplets.txt" for name in YEARS},
    "acos/laptop": "acos/Laptop-ACOS/laptop_quad_{}.tsv",
    "acos/restaurant": "acos/Restaurant-ACOS/rest16_quad_{}.tsv",
    **{
        f"dmaste/{name}": f"dmaste/{name}/{{}}.txt"
        for name in ("beauty", "electronics", "fashion", "home")
    },
    **{f"oats/{name}": f"oats/{name}/{{}}.txt" for name in ("courses", "food", "hotels")},
    **{f"memd/{name}": f"memd/{name}/{{}}.json" for name in ("books", "clothing", "restaurant")},
    "fsqp": "fsqp/{}.txt",
    "shoes": "shoes/{}.txt",
    "opener_es": "opener_es/{}.json",
    "czech": "czech/{}.txt",
    **{f"polish/{name}": f"polish/{name}.txt" for name in ("hotels", "products")},
    "portuguese": "portuguese/hotels.json",
}
"""Each benchmark has a path under the data folder, with a gap for the split.

One without a gap has no splits, and all of it counts as test data.
"""

SOURCES: dict[str, Any] = json.loads(Path(__file__).with_name("sources.json").read_bytes())


def fetch(benchmark: str, split: str) -> Path | None:
    """Returns a split's file or folder, downloaded if need be, or `None` if it has none."""
    path = BENCHMARKS[benchmark].format(split)
    corpus, _, wanted = path.partition("/")
    source = SOURCES[corpus]
    files = [file for file in source["sha256"] if wanted in (file, os.path.dirname(file))]
    if not files or (path == BENCHMARKS[benchmark] and split != "test"):
        return None
    if local := os.environ.get("PAOTE_DATA_DIR"):
        if not Path(local, path).exists():
            raise DataError(f"PAOTE_DATA_DIR is {local}, which has no {path}")
        return Path(local, path)

    cache = Path(pooch.os_cache("paote"))
    for file in files:
        url, target = (
            source["url"] + source.get("remote", {}).get(file, file),
            cache / corpus / file,
        )
        try:
            pooch.retrieve(url, source["sha256"][file], fname=target.name, path=target.parent)
        except (OSError, ValueError) as error:
            raise DataError(
                f"could not download {url}: {error}\n"
                "To work offline, set PAOTE_DATA_DIR to a copy of the benchmarks."
            ) from error
    return cache / path
