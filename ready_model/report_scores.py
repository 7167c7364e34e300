"""Scores the report's themes against the labelled ones: `python -m ready_model.report_scores`.

The pairs are the ready model's own, where they overlap a labelled pair that is no mere verdict.
"""

import json
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean, harmonic_mean
from tempfile import TemporaryDirectory

from more_itertools import map_reduce

from paote_allennlp import Extractor
from paote_allennlp.corpora.formats import jsonl
from paote_allennlp.recipes.reporting import ReportOptions, mention_table
from paote_allennlp.records import Pair, Review
from paote_allennlp.report.themes import OVERALL
from ready_model import house
from ready_model.raw import UNSEEN_KINDS, data_folder, raw_reviews

Themes = Mapping[str, Sequence[Pair]]

_EXAMPLES, _DRAWS = 3, 5


def theme_scores(gold: Sequence[Review], found: Sequence[Review]) -> dict[str, float]:
    """Gives B-cubed F1, and the share of pairs that three examples of each theme place rightly."""
    labelled = (pair for review in gold for pair in review.pairs or ())
    by_theme = map_reduce(labelled, lambda pair: pair.category or OVERALL)
    large = {t: own for t, own in by_theme.items() if t != OVERALL and len(own) >= 2 * _EXAMPLES}
    shares = []
    for draws in map(random.Random, range(_DRAWS)):
        given = {theme: draws.sample(own, _EXAMPLES) for theme, own in large.items()}
        shares.append(
            fmean(
                theme == _alias(pair.category, given)
                for pair, theme in _placed(gold, found, given)
                if pair.category in given and pair not in given[pair.category]
            )
        )
    placed = [(pair.category, theme) for pair, theme in _placed(gold, found, {})]
    return {"b_cubed": 100 * _b_cubed(placed), "by_examples": 100 * fmean(shares)}


def _placed(
    gold: Sequence[Review], found: Sequence[Review], given: Themes
) -> Iterator[tuple[Pair, str]]:
    """Yields each labelled pair that the report has, with the theme that the report gives it."""
    lines = (
        f"{_alias(theme, given)} = {json.dumps([*map(_words, own)], ensure_ascii=False)}\n"
        for theme, own in given.items()
    )
    with TemporaryDirectory() as folder:
        (topics := Path(folder, "topics.toml")).write_text("".join(["[themes]\n", *lines]), "utf-8")
        numbered = [replace(review, fields={"id": n}) for n, review in enumerate(found)]
        jsonl.write(pairs := Path(folder, "pairs.jsonl"), numbered)
        rows = mention_table([pairs], ReportOptions(topics=topics))
    by_review = map_reduce(rows.iter_rows(named=True), lambda row: int(row["id"]))
    for number, review in enumerate(gold):
        for pair in review.pairs or ():
            if pair.opinion and pair.category not in (None, OVERALL):
                start, end = pair.opinion.start, pair.opinion.end
                own = by_review.get(number, [])
                near = [r for r in own if r["opinion_start"] < end and start < r["opinion_end"]]
                aspect = pair.aspect and pair.aspect.start
                if near:
                    yield pair, max(near, key=lambda row: row["aspect_start"] == aspect)["theme"]


def _alias(theme: str | None, given: Themes) -> str:
    """A user's name would be a further hint, so each theme goes by a number."""
    return str([*given].index(theme or ""))


def _words(pair: Pair) -> str:
    return " ".join(side.text for side in sorted(pair.stated))


def _b_cubed(placed: Sequence[tuple[str | None, str]]) -> float:
    both = Counter(placed)
    sizes = (Counter(side) for side in zip(*placed, strict=True))
    return harmonic_mean(
        [fmean(both[item] / size[item[side]] for item in placed) for side, size in enumerate(sizes)]
    )


if __name__ == "__main__":
    extractor, raw = Extractor.load(), raw_reviews(data_folder())
    for kind in UNSEEN_KINDS:
        labelled = house.labelled(f"test_{kind}", raw)
        extracted = extractor.extract(review.text for review in labelled)
        bare = [
            replace(r, pairs=tuple(replace(p, category=None) for p in r.pairs or ()))
            for r in extracted
        ]
        for name, reviews in (("as extracted", extracted), ("without categories", bare)):
            figures = theme_scores(labelled, reviews)
            print(f"{kind}, {name}:", *(f"{key} {value:.1f}" for key, value in figures.items()))
