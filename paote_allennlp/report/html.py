"""Writes the report as one page that needs no other file."""

import base64
import hashlib
import re
from graphlib import TopologicalSorter
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from paote_allennlp.report.page_data import page_data
from paote_allennlp.report.tally import Tally

_PAGE = Path(__file__).with_name("page")
_IMPORT = re.compile(r'^import .* from "\./(.+)";\n', re.MULTILINE)


def write_page(tally: Tally, title: str, filters: list[str], path: Path) -> None:
    data, held = page_data(tally)
    scripts = {"chart": (_PAGE / "chart.umd.min.js").read_text("utf-8"), "script": _script()}
    digests = (hashlib.sha256(script.encode()).digest() for script in scripts.values())
    templates = Environment(loader=FileSystemLoader(_PAGE), autoescape=True)
    page = templates.get_template("report.html").render(
        title=title,
        filters=filters,
        products=len(tally.products),
        has_ratings=tally.reviews["rating"].count() > 0,
        has_dates=bool(tally.periods),
        has_polarity=tally.has_polarity,
        has_mixed_scales=tally.has_mixed_scales,
        left_out=tally.left_out,
        held=held,
        data=data,
        hashes=[base64.b64encode(digest).decode() for digest in digests],
        **scripts,
    )
    path.write_bytes(page.encode(errors="replace"))


def _script() -> str:
    """Joins the modules, each after those that it imports, since a page on disk can load none."""
    sources = {path.name: path.read_text("utf-8") for path in sorted(_PAGE.glob("js/*.js"))}
    order = TopologicalSorter({name: _IMPORT.findall(text) for name, text in sources.items()})
    return "\n".join(_IMPORT.sub("", sources[name]) for name in order.static_order())
