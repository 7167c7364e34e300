"""Writes a report as a page, as JSON or as CSV."""

import json
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from paote_allennlp.files.pair_tables import write_csv
from paote_allennlp.records import POLARITIES
from paote_allennlp.report.analysis import analyses
from paote_allennlp.report.figures import Figures, figures, figures_of_products
from paote_allennlp.report.html import write_page
from paote_allennlp.report.tally import Tally


def write_json(tally: Tally, title: str, filters: list[str], path: Path) -> None:
    """Writes the figures of all the reviews, and under `products` those of each, one by one."""
    views = _views(tally)
    _, whole = next(views)
    head = {"title": title, "left_out": +tally.left_out, "filters": filters}
    head |= {"languages": tally.languages, **whole}
    with path.open("w", encoding="utf-8") as file:
        file.write(json.dumps(head)[:-1] + ', "products": {')
        for number, (name, view) in enumerate(views):
            file.write(", " * bool(number) + json.dumps({name: view})[1:-1])
        file.write("}}")


def write_table(tally: Tally, title: str, filters: list[str], path: Path) -> None:
    """Writes a row for each topic: first of all the reviews, and then of each product."""
    rows = (
        _row(topic) | {"product": name} for name, view in _views(tally) for topic in view["topics"]
    )
    words = [f"{polarity}_words" for polarity in POLARITIES]
    columns = ["product", "topic", "reviews", *POLARITIES, "rating", "rising", *words, "members"]
    write_csv(path, [*columns, "requests", "complaint_rating"], rows)


WRITERS: dict[str, Callable[[Tally, str, list[str], Path], None]] = {
    ".html": write_page,
    ".json": write_json,
    ".csv": write_table,
}


def _views(tally: Tally) -> Iterator[tuple[str | None, Figures]]:
    """Yields the figures and the analysis of all the reviews, and then those of each product."""
    inferred = dict(analyses(tally, with_topics=True))
    for name, view in chain([(None, figures(tally))], figures_of_products(tally)):
        analysis = {"summary": [], "drivers": [], "rises": [], **inferred.get(name, {})}
        rises = analysis.pop("topic_rises", {})
        for topic in view["topics"]:
            topic |= {
                "rise": rises.get(topic["name"]),
                "is_product": topic["name"] in tally.own_names,
            }
        yield name, view | analysis


def _row(topic: Figures) -> Figures:
    return (
        topic
        | {polarity: topic[polarity]["reviews"] for polarity in POLARITIES}
        | {f"{polarity}_words": "; ".join(topic[polarity]["words"]) for polarity in POLARITIES}
        | {"rising": bool(topic["rise"]), "members": "; ".join(topic["members"])}
        | {"requests": topic["request"]["reviews"]}
    )
