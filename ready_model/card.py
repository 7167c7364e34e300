"""Scores the bundled model on the test data, and writes its card."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from paote_allennlp import Extractor
from paote_allennlp.corpora import datasets
from paote_allennlp.corpora.catalogue import YEARS
from paote_allennlp.extraction.manifest import READY, Manifest
from paote_allennlp.records import Review
from ready_model import house
from ready_model.raw import UNSEEN_KINDS, UNSEEN_SETS, data_folder, raw_reviews
from ready_model.scoring import scores
from ready_model.splits import unpunctuated
from ready_model.stages import WORD_COUNTS

Table = dict[str, dict[str, float]]

_TEMPLATE = Path(__file__).with_name("card_template.md")
_COMPLAINTS = ("complaints_heard", "complaints_true", "overlap", "triplet", "opinion_words")


def write_card(teacher: Path, student_data: Path) -> None:
    extractor, raw = Extractor.load(), raw_reviews(data_folder())
    kinds = {f"`{kind}`": house.labelled(f"test_{kind}", raw) for kind in UNSEEN_KINDS}
    bare = {kind: [*map(unpunctuated, reviews)] for kind, reviews in kinds.items()}
    unseen = score_table(extractor, kinds) | {
        "Mean, without punctuation": score_table(extractor, bare)["Mean"],
        "Mean, the teacher": score_table(Extractor.load(teacher), kinds)["Mean"],
    }
    people = score_table(extractor, {f"`{name}`": datasets.load(name) for name in UNSEEN_SETS})
    people["`oats/courses`, dev split"] = scores(extractor, datasets.load("oats/courses:dev"))
    fan = score_table(extractor, {year: datasets.load(f"fan2019/{year}") for year in YEARS})
    card = _TEMPLATE.read_text(encoding="utf-8").format(
        **facts_of(READY, student_data),
        unseen=score_rows(unseen, *_COMPLAINTS, "requests", "categories_right"),
        people=score_rows(people, *_COMPLAINTS),
        fan=fan["Mean"],
    )
    (READY / "README.md").write_text(card, encoding="utf-8")


def facts_of(model: Path, student_data: Path) -> dict[str, Any]:
    (encoder,) = model.glob("training/encoders/*/config.json")
    return {
        "encoder": json.loads(encoder.read_bytes()),
        "megabytes": sum(file.stat().st_size for file in model.rglob("*")) / 1e6,
        "manifest": Manifest.read(model),
        "sizes": json.loads((student_data / WORD_COUNTS).read_bytes()),
    }


def score_table(extractor: Extractor, gold: Mapping[str, Sequence[Review]]) -> Table:
    rows = {name: scores(extractor, reviews) for name, reviews in gold.items()}
    shared = set.intersection(*map(set, rows.values()))
    return rows | {"Mean": {name: fmean(row[name] for row in rows.values()) for name in shared}}


def score_rows(table: Table, *columns: str) -> str:
    return "\n".join(
        f"| {name} | {' | '.join(f'{row[column]:.1f}' for column in columns)} |"
        for name, row in table.items()
    )
