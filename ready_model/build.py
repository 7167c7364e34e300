"""Rebuilds the ready English model and its card: `python -m ready_model.build`.

`PAOTE_DATA_DIR` names a folder with the benchmarks, `reviews/` and `house/`. A rerun goes on from
the last finished stage or checkpoint.
"""

from pathlib import Path

from paote_allennlp.extraction.manifest import READY
from ready_model import encoder
from ready_model.card import write_card
from ready_model.raw import data_folder
from ready_model.splits import splits
from ready_model.stages import Build

BUILD = Build(
    configs=Path(__file__).parent,
    run=Path("runs/ready"),
    splits=lambda: splits(data_folder()),
    size=lambda review: len(review.text.split()),
)
_BASE, _LAYERS, _NEURONS = "sentence-transformers/all-MiniLM-L6-v2", 4, 1024


def main() -> None:
    if not (start := BUILD.run / "encoder").exists():
        encoder.shrink(_BASE, _LAYERS, _NEURONS, BUILD.sample(), start)
    BUILD.bundle(READY)
    write_card(BUILD.teacher(), BUILD.taught())


if __name__ == "__main__":
    main()
