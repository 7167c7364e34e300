"""One review in the terminal."""

import regex
from rich.console import Console
from rich.table import Table
from rich.text import Text

from paote_allennlp.records import SKIPPED, Review, Span

_ASPECT = "bold"
_OPINIONS = {"positive": "underline green", "negative": "underline red"}
_UNPRINTABLE = regex.compile(r"(?![\n\t])[\p{Cc}\p{Cs}]")


def show(review: Review) -> None:
    # One character stands for one, so that the offsets hold.
    text = Text(_UNPRINTABLE.sub(" ", review.text))
    has_categories = any(pair.category for pair in review.pairs or ())
    columns = "aspect", "opinion", "polarity", *["category"] * has_categories, "score"
    table = Table(*columns, box=None, pad_edge=False)

    def term(span: Span | None, style: str) -> Text:
        if span is None:
            return Text("-")
        text.stylize(style, span.start, span.end)
        return Text(text.plain[span.start : span.end], style)

    for pair in review.pairs or ():
        opinion = term(pair.opinion, _OPINIONS.get(pair.polarity or "", "underline"))
        polarity = ", ".join(filter(None, (pair.polarity, "request" * pair.request)))
        category = [Text(pair.category or "")] * has_categories
        table.add_row(term(pair.aspect, _ASPECT), opinion, polarity, *category, f"{pair.score:.2f}")
    nothing = f"skipped: {review.fields[SKIPPED]}" if SKIPPED in review.fields else "no pair"
    Console().print(text, "", table if review.pairs else nothing, sep="\n")
