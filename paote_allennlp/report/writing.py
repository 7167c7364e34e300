"""Writes a report as a page, as JSON or as CSV."""

import base64
import gzip
import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from paote_allennlp.files.pair_tables import write_csv
from paote_allennlp.records import POLARITIES
from paote_allennlp.report import evidence
from paote_allennlp.report.figures import Figures, figures
from paote_allennlp.report.mentions import Tally

MAX_PRODUCTS = 100
MAX_TOPICS = 200
MAX_TOPICS_OF_A_PRODUCT = 40
SENTENCES_OF_A_REQUEST = 10
MIN_SCORES = (0.0, 0.7, 0.9)

_RANKED_TOPICS = 11  # The page ranks ten, and adds the opinions without an aspect.
_PAGE = Path(__file__).with_name("page")


def write_page(tally: Tally, title: str, path: Path) -> None:
    """Works out each choice of product and confidence, so that the page only displays them."""
    products = tally.by_product()
    parts = [(None, tally), *[*products.items()][: MAX_PRODUCTS if len(products) > 1 else 0]]
    views = [
        [
            _leading(figures(part, score), MAX_TOPICS_OF_A_PRODUCT if name else MAX_TOPICS)
            for score in MIN_SCORES
        ]
        for name, part in parts
    ]
    shown = {
        (name, topic["topic"])
        for (name, _), levels in zip(parts, views, strict=True)
        for view in levels
        for topic in view["topics"]
    }
    numbers = {review: number for number, review in enumerate(tally.reviews)}
    quoted = evidence.sample(tally.mentions, shown)
    quoter = evidence.Quoter(quoted)
    data = {
        "products": [name for name, _ in parts],
        "minScores": MIN_SCORES,
        "views": views,
        "sentences": [
            {
                "review": numbers[mention.review],
                "topic": mention.topic,
                "polarity": mention.polarity,
                "request": mention.pair.request,
                "score": mention.score,
                "product": mention.review.product,
                "period": mention.review.period,
                "rating": mention.review.rating,
                "runs": [*quoter.highlighted(mention)],
            }
            for mention in quoted
        ],
    }
    scripts = [(_PAGE / name).read_text("utf-8") for name in ("chart.umd.min.js", "report.js")]
    template = Environment(loader=FileSystemLoader(_PAGE), autoescape=True).get_template(
        "report.html"
    )
    page = template.render(
        title=title,
        products=len(products),
        max_products=MAX_PRODUCTS,
        left_out=tally.left_out,
        has_mixed_scales=tally.has_mixed_scales,
        has_requests=bool(tally.requests),
        has_polarity=not tally.mentions or any(mention.pair.polarity for mention in tally.mentions),
        data=_base64(gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)),
        scripts=scripts,
        hashes=[_base64(hashlib.sha256(script.encode()).digest()) for script in scripts],
    )
    path.write_bytes(page.encode(errors="replace"))


def write_json(tally: Tally, title: str, path: Path) -> None:
    """Writes the figures of all the reviews, and under `products` those of each product."""
    quoter = evidence.Quoter(tally.requests)
    products = {name: _with_requests(part, quoter) for name, part in tally.by_product().items()}
    report = {
        "title": title,
        "left_out": +tally.left_out,
        **_with_requests(tally, quoter),
        "products": products,
    }
    path.write_text(json.dumps(report))


def write_table(tally: Tally, title: str, path: Path) -> None:
    """Writes a row for each topic: first of all the reviews, and then of each product."""
    quoter = evidence.Quoter(tally.requests)
    rows = (
        row | {"product": name}
        for name, part in [(None, tally), *tally.by_product().items()]
        for row in _topic_rows(_with_requests(part, quoter))
    )
    words = [f"{polarity}_words" for polarity in POLARITIES]
    columns = ["product", "topic", "reviews", *POLARITIES, "rating", "rising", *words, "members"]
    write_csv(path, [*columns, "requests", "request_sentences"], rows)


WRITERS: dict[str, Callable[[Tally, str, Path], None]] = {
    ".html": write_page,
    ".json": write_json,
    ".csv": write_table,
}


def _with_requests(tally: Tally, quoter: evidence.Quoter) -> Figures:
    """Gives the figures, and a list of the topics of requests with the most requested first."""
    view, by_topic = figures(tally), defaultdict(list)
    for mention in tally.requests:
        by_topic[mention.topic].append(mention)
    requests = [
        {
            "name": topic["topic"] or "(no aspect)",
            "topic": topic["topic"],
            **topic["request"],
            "sentences": quoter.sentences(by_topic[topic["topic"]], SENTENCES_OF_A_REQUEST),
        }
        for topic in view["topics"]
        if topic["topic"] in by_topic
    ]
    return view | {"requests": sorted(requests, key=lambda request: -request["reviews"])}


def _topic_rows(view: Figures) -> Iterator[Figures]:
    sentences = {request["topic"]: request["sentences"] for request in view["requests"]}
    for topic in view["topics"]:
        yield (
            topic
            | {polarity: topic[polarity]["reviews"] for polarity in POLARITIES}
            | {f"{polarity}_words": "; ".join(topic[polarity]["words"]) for polarity in POLARITIES}
            | {"rising": bool(topic["rise"]), "members": "; ".join(topic["members"])}
            | {"requests": topic["request"]["reviews"]}
            | {"request_sentences": " | ".join(sentences.get(topic["topic"], ()))}
        )


def _leading(view: Figures, count: int) -> Figures:
    """Keeps the most mentioned topics, and any further one that leads a ranking or is rising."""
    topics = view["topics"]
    ranked = {
        topic["topic"]
        for kind in ("positive", "negative", "request")
        for topic in sorted(topics, key=lambda topic: -topic[kind]["reviews"])[:_RANKED_TOPICS]
    }
    kept = [t for rank, t in enumerate(topics) if rank < count or t["topic"] in ranked or t["rise"]]
    return view | {"topics": kept, "topic_count": len(topics)}


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
