"""Draws why a model chose its pairs: a span model's grid of scores, and an archive's attention."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader

from paote_allennlp.errors import DataError
from paote_allennlp.extraction.extractor import Backend
from paote_allennlp.extraction.findings import IMPLICIT
from paote_allennlp.extraction.hub import located
from paote_allennlp.extraction.manifest import READY, is_export
from paote_allennlp.extraction.span_choice import SpanScores
from paote_allennlp.files.saving import atomic
from paote_allennlp.loading import Extractor
from paote_allennlp.records import SKIPPED, Pair, Range, Review
from paote_allennlp.text.windows import Window

MAX_LENGTH = 5_000

_MOST_CANDIDATES = 12


def explain(
    text: str,
    output: str | PathLike[str],
    model: str | PathLike[str] | None = None,
    aspects: Sequence[str] | None = None,
) -> Review:
    """Writes the page of `paote explain`, and returns the review with the pairs that it explains.

    Args:
        text: One review.
        output: The page to write, whose name ends in `.html`.
        model: An archive, or an export of SpanMlt. The default is the ready model.
        aspects: The aspects to ask about. The default is those that the model finds.
    """
    if Path(output).suffix.lower() != ".html":
        raise DataError("the output's name must end in .html")
    if not 0 < len(text.strip()) <= MAX_LENGTH:
        raise DataError(f"give a review of 1 to {MAX_LENGTH:,} characters")
    extractor, has_attention = Extractor.load(model), not is_export(located(model or READY))
    if extractor.backend.needs_aspects and not aspects:
        raise DataError("this model finds the opinions of given aspects; name one with --aspect")
    if missing := [a for a in aspects or () if not extractor.parse(_row(text, [a])).aspects]:
        raise DataError(f"the aspect {missing[0]!r:.80} is not in the text")
    (review,) = extractor.extract([_row(text, aspects)])
    _, backend, windows = extractor.split(review)
    if not backend:
        raise DataError(f"the review is skipped: {review.fields[SKIPPED]}")
    parts = [_part(backend, window, review, has_attention) for window in windows]
    if not (has_attention or all(part["grid"] for part in parts)):
        raise DataError("an exported tagger keeps no attention; name its archive with --model")
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    page = templates.get_template("explaining.html").render(review=review, parts=parts)
    with atomic(Path(output)) as draft:
        draft.write_bytes(page.encode(errors="replace"))
    return review


def _row(text: str, aspects: Sequence[str] | None) -> dict[str, Any]:
    return {"text": text, "aspects": aspects and [*aspects]}


def _part(backend: Backend, window: Window, review: Review, has_attention: bool) -> dict[str, Any]:
    """Gives what the page draws for one window."""
    chosen = [sides for pair in review.pairs or () if (sides := _sides(pair, window))]
    scores = backend.span_scores([window])
    asked = [window.touched(aspect) for aspect in review.aspects or () if window.holds(aspect)]
    return {
        "words": window.forms,
        "grid": scores and _grid(SpanScores(*(array[0] for array in scores)), window, chosen),
        "attention": [*_attention(backend, window, asked, chosen)] if has_attention else [],
    }


def _sides(pair: Pair, window: Window) -> tuple[Range | None, ...]:
    if not all(map(window.holds, pair.stated)):
        return ()
    return tuple(window.touched(side) if side else IMPLICIT for side in (pair.aspect, pair.opinion))


def _grid(scores: SpanScores, window: Window, chosen: Sequence[Any]) -> dict[str, Any]:
    """Gives the likeliest aspects and opinions in reading order, and the score of each pair."""

    def likeliest(ranges: Any, best: Any, side: int) -> list[tuple[Range, int]]:
        places = [(tuple(words), row) for row, words in enumerate(ranges.tolist()) if best[row] > 0]
        kept = [place for place in places if any(place[0] == pair[side] for pair in chosen)]
        others = sorted({*places} - {*kept}, key=lambda place: -best[place[1]])
        return sorted(kept + others[: max(0, _MOST_CANDIDATES - len(kept))])

    aspects = likeliest(scores.aspects, scores.pair_scores.max(1), 0)
    opinions = likeliest(scores.opinions, scores.pair_scores.max(0), 1)
    return {
        "aspects": [_name(window, words) for words, _ in aspects],
        "rows": [
            (_name(window, o), [(scores.pair_scores[i, j], (a, o) in chosen) for a, i in aspects])
            for o, j in opinions
        ],
    }


def _attention(
    backend: Any, window: Window, aspects: Sequence[Range | None], chosen: Sequence[Any]
) -> Iterator[dict[str, Any]]:
    from paote_allennlp.plugin.attention_maps import attention_from  # Here, since it needs torch.

    for aspect in filter(None, aspects):
        if layers := attention_from(backend, window, aspect):
            yield {
                "aspect": _name(window, aspect),
                "opinion_words": {n for a, o in chosen if a == aspect for n in range(*o)},
                "layers": [np.vstack([heads.mean(0), heads]).tolist() for heads in layers],
            }


def _name(window: Window, words: Range) -> str:
    return " ".join(window.forms[slice(*words)]) or "(implicit)"
