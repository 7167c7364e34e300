"""A report as a page, as JSON or as CSV."""

import base64
import gzip
import hashlib
import json
from collections.abc import Callable
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from paote_allennlp.files.pair_tables import write_csv
from paote_allennlp.records import POLARITIES
from paote_allennlp.report import evidence
from paote_allennlp.report.figures import Figures, figures
from paote_allennlp.report.mentions import CountedReviews

MAX_PRODUCTS = 100
MAX_TOPICS = 200
MAX_TOPICS_OF_A_PRODUCT = 40
MIN_SCORES = (0.0, 0.7, 0.9)

_PAGE = Path(__file__).with_name("page")


def write_page(counted: CountedReviews, title: str, path: Path) -> None:
    """Each choice of product and confidence is worked out here. The page only displays them."""
    products = counted.by_product()
    parts = [(None, counted), *[*products.items()][: MAX_PRODUCTS if len(products) > 1 else 0]]
    views = [
        [
            _top(figures(part, score), MAX_TOPICS_OF_A_PRODUCT if name else MAX_TOPICS)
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
    numbers = {source: number for number, source in enumerate(counted.sources)}
    data = {
        "products": [name for name, _ in parts],
        "minScores": MIN_SCORES,
        "views": views,
        "sentences": [
            {
                "review": numbers[mention.source],
                "topic": mention.topic,
                "polarity": mention.polarity,
                "score": mention.score,
                "product": mention.source.product,
                "period": mention.source.period,
                "rating": mention.source.rating,
                "runs": [*evidence.highlighted(mention.source.text, mention.pair)],
            }
            for mention in evidence.sample(counted.mentions, shown)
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
        left_out=counted.left_out,
        has_polarity=not counted.mentions
        or any(mention.pair.polarity for mention in counted.mentions),
        data=_base64(gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)),
        scripts=scripts,
        hashes=[_base64(hashlib.sha256(script.encode()).digest()) for script in scripts],
    )
    path.write_bytes(page.encode(errors="replace"))


def write_json(counted: CountedReviews, title: str, path: Path) -> None:
    products = {name: figures(part) for name, part in counted.by_product().items()}
    report = {
        "title": title,
        "left_out": +counted.left_out,
        **figures(counted),
        "products": products,
    }
    path.write_text(json.dumps(report))


def write_table(counted: CountedReviews, title: str, path: Path) -> None:
    """A row for each topic: first of all the reviews, and then of each product."""
    rows = (
        topic
        | {"product": name, "members": "; ".join(topic["members"])}
        | {polarity: topic[polarity]["reviews"] for polarity in POLARITIES}
        | {f"{polarity}_words": "; ".join(topic[polarity]["words"]) for polarity in POLARITIES}
        | {"rising": bool(topic["rise"])}
        for name, part in [(None, counted), *counted.by_product().items()]
        for topic in figures(part)["topics"]
    )
    words = [f"{polarity}_words" for polarity in POLARITIES]
    columns = ["product", "topic", "reviews", *POLARITIES, "rating", "rising", *words, "members"]
    write_csv(path, columns, rows)


WRITERS: dict[str, Callable[[CountedReviews, str, Path], None]] = {
    ".html": write_page,
    ".json": write_json,
    ".csv": write_table,
}


def _top(view: Figures, count: int) -> Figures:
    """The most mentioned topics, and any further one that leads the pros or cons, or is rising."""
    topics = view["topics"]
    leading = [
        topic["topic"]
        for polarity in ("positive", "negative")
        for topic in sorted(topics, key=lambda topic: -topic[polarity]["reviews"])[:11]
    ]
    kept = [
        t for rank, t in enumerate(topics) if rank < count or t["topic"] in leading or t["rise"]
    ]
    return view | {"topics": kept, "topic_count": len(topics)}


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
