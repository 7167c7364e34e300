"""Scores the bundled model on the test splits, and writes its card."""

import json
from pathlib import Path
from statistics import fmean

from paote_allennlp.data import datasets
from paote_allennlp.data.catalogue import YEARS
from paote_allennlp.data.files import numbered_lines
from paote_allennlp.extraction.extractor import Extractor
from paote_allennlp.extraction.manifest import READY
from ready_model.gold import DOMAINS, UNSEEN
from ready_model.scoring import scores

_TEMPLATE = Path(__file__).with_name("card_template.md")


def write_card(data: Path, labels: Path) -> None:
    extractor = Extractor.load()
    fan = {year: scores(extractor, f"fan2019/{year}:test") for year in YEARS}
    fan["Mean"] = {name: fmean(row[name] for row in fan.values()) for name in fan[YEARS[0]]}
    triplets = {
        name: scores(extractor, f"{name}:test")
        for name in (UNSEEN, *DOMAINS, *(f"aste_v2/{year}" for year in YEARS))
    }
    spanish = extractor.extract(review.text for review in datasets.load("opener_es:test"))
    (encoder,) = READY.glob("training/encoders/*/config.json")
    card = _TEMPLATE.read_text().format(
        encoder=json.loads(encoder.read_bytes()),
        megabytes=sum(file.stat().st_size for file in READY.rglob("*")) / 1e6,
        fan=_rows(fan, "stated_pairs", "pairs"),
        triplets=_rows(triplets, "overlap", "triplets", "opinion_words", "invented"),
        spanish=fmean(bool(review.pairs) for review in spanish),
        fan_count=_lines(data / "fan/train.jsonl"),
        others_count=_lines(data / "others.jsonl"),
        taught_count=_lines(labels),
    )
    (READY / "README.md").write_text(card)


def _rows(figures: dict[str, dict[str, float]], *columns: str) -> str:
    return "\n".join(
        f"| {name} | {' | '.join(f'{row[column]:.1f}' for column in columns)} |".replace(
            " nan ", " "
        )
        for name, row in figures.items()
    )


def _lines(path: Path) -> int:
    return sum(1 for _ in numbered_lines(path))
