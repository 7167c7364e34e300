"""Self-trains one job of a queue. The runner starts this module in its clean copy of the code."""

import os
import sys
from pathlib import Path

from paote_allennlp.files.saving import sole_writer
from paote_allennlp.recipes.self_training import self_train

_CERTAINTY = 0.5


def raw_reviews() -> list[Path]:
    return sorted(Path(os.environ.get("PAOTE_DATA_DIR", ""), "reviews").glob("*"))


def main(config: str, dataset: str, output: str, *teachers: str) -> None:
    archives = [*map(Path, teachers)]
    with sole_writer(Path(output)):
        self_train(Path(config), dataset, raw_reviews(), Path(output), archives, _CERTAINTY)


if __name__ == "__main__":
    main(*sys.argv[1:])
