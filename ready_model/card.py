"""Scores the bundled model on the test data, and writes its card."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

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
    kinds = {kind: house.labelled(f"test_{kind}", raw) for kind in UNSEEN_KINDS}
    bare = {kind: [*map(unpunctuated, reviews)] for kind, reviews in kinds.items()}
    unseen = _table(extractor, kinds) | {
        "Mean, without punctuation": _table(extractor, bare)["Mean"],
        "Mean, the teacher": _table(Extractor.load(teacher), kinds)["Mean"],
    }
    people = _table(extractor, {name: datasets.load(name) for name in UNSEEN_SETS})
    people["`oats/courses`, dev split"] = scores(extractor, datasets.load("oats/courses:dev"))
    fan = _table(extractor, {year: datasets.load(f"fan2019/{year}") for year in YEARS})
    spanish = extractor.extract(review.text for review in datasets.load("opener_es:test"))
    (encoder,) = READY.glob("training/encoders/*/config.json")
    card = _TEMPLATE.read_text(encoding="utf-8").format(
        encoder=json.loads(encoder.read_bytes()),
        megabytes=sum(file.stat().st_size for file in READY.rglob("*")) / 1e6,
        manifest=Manifest.read(READY),
        unseen=_rows(unseen, *_COMPLAINTS, "requests", "categories_right"),
        people=_rows(people, *_COMPLAINTS),
        fan=fan["Mean"],
        spanish=fmean(bool(review.pairs) for review in spanish),
        words=json.loads((student_data / WORD_COUNTS).read_bytes()),
    )
    (READY / "README.md").write_text(card, encoding="utf-8")


def _table(extractor: Extractor, gold: Mapping[str, Sequence[Review]]) -> Table:
    rows = {f"`{name}`": scores(extractor, reviews) for name, reviews in gold.items()}
    shared = set.intersection(*map(set, rows.values()))
    return rows | {"Mean": {name: fmean(row[name] for row in rows.values()) for name in shared}}


def _rows(table: Table, *columns: str) -> str:
    return "\n".join(
        f"| {name} | {' | '.join(f'{row[column]:.1f}' for column in columns)} |"
        for name, row in table.items()
    )
