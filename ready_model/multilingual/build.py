"""Rebuilds the ready multilingual model and its card: `python -m ready_model.multilingual.build`.

`PAOTE_DATA_DIR` names the English build's folder, which must also hold `multilingual/`.
"""

from pathlib import Path

from paote_allennlp.corpora.formats import jsonl
from paote_allennlp.extraction.manifest import READY_MULTILINGUAL
from ready_model import encoder
from ready_model.multilingual import vocabulary
from ready_model.multilingual.card import write_card
from ready_model.multilingual.splits import splits
from ready_model.raw import data_folder, foreign_reviews
from ready_model.stages import Build

BUILD = Build(
    configs=Path(__file__).parent,
    run=Path("runs/multilingual"),
    splits=lambda: splits(data_folder()),
    size=lambda review: 1,
    teaches_themes=False,
)
_BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_LAYERS, _NEURONS = 10, 1024


def prepare_encoders() -> None:
    labelled = [*jsonl.read(BUILD.labelled() / "train.jsonl")]
    raw = (r for r in foreign_reviews(data_folder()).values() if r.fields.get("split") == "train")
    pieces = vocabulary.chosen_pieces([review.text for review in (*labelled, *raw)])
    for name, folder in ((vocabulary.SOURCE, "teacher_encoder"), (_BASE, "whole_encoder")):
        if not (BUILD.run / folder).exists():
            vocabulary.cut_down(name, pieces, BUILD.run / folder)
    whole = str(BUILD.run / "whole_encoder")
    encoder.shrink(whole, _LAYERS, _NEURONS, BUILD.sample(), BUILD.run / "encoder")


def main() -> None:
    if not (BUILD.run / "encoder").exists():
        prepare_encoders()
    BUILD.bundle(READY_MULTILINGUAL)
    write_card(BUILD.teacher(), BUILD.taught())


if __name__ == "__main__":
    main()
