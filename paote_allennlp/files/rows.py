"""From a JSON row, as users write it, to a review."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from paote_allennlp.files.columns import can_be, columns_of, flattened, joined_text, spelling_in
from paote_allennlp.files.versions import MARK, refuse_newer
from paote_allennlp.records import (
    LANGUAGE,
    SKIPPED,
    UNSPACED,
    Pair,
    Review,
    Span,
    distinct,
    polarity_named,
)

MAX_TEXT_LENGTH = 1_000_000
MAX_ASKED_ASPECTS = 1_000
RECORD_NAMES = ("text", "tokens", "aspects", "opinions", "pairs")
_NOTES = (LANGUAGE, SKIPPED)
"""A model writes these fields."""
_INSIDE_A_WORD = re.compile(rf"(?<=[^\W{UNSPACED}])[^\W{UNSPACED}]")

# Seconds since 1970, from 1990 on. Any such time in milliseconds is far above the last.
_EPOCH_SECONDS = range(631_152_000, 10**10)


def parse_input(row: Any, keep: Collection[str] = ()) -> Review:
    """Reads a review to extract from. Its `aspects`, if any, are the ones being asked about."""
    if isinstance(row, list):
        raise ValueError("the row is a JSON array; write one review to a line")
    if not isinstance(row, Mapping):
        row = {"text": row}
    review = _unlabelled(row)
    if (asked := _list(row, "aspects")) is not None:
        review = replace(review, aspects=_asked(review.text, asked))
    return with_kept(review, row, keep)


def parse_labelled(row: Any) -> Review:
    """Reads a review with gold or predicted labels. A pair's terms need not be listed again."""
    if not isinstance(row, Mapping):
        raise ValueError("a labelled row must be a JSON object")
    review = _unlabelled(row)
    notes = {name: row[name] for name in _NOTES if row.get(name)}
    aspects, opinions, pairs = (_list(row, name) for name in ("aspects", "opinions", "pairs"))
    if aspects is None and opinions is None and pairs is None:
        raise ValueError('the row has no labels; write "pairs": [] if it holds no opinion')
    text = review.text
    parsed = tuple(_pair(text, pair) for pair in pairs or ())
    all_aspects = distinct([_span(text, s) for s in aspects or ()] + [p.aspect for p in parsed])
    all_opinions = distinct([_span(text, s) for s in opinions or ()] + [p.opinion for p in parsed])
    return replace(
        review,
        aspects=None if aspects is None and pairs is None else all_aspects,
        opinions=None if opinions is None and pairs is None else all_opinions,
        pairs=None if pairs is None else parsed,
        fields={**review.fields, **notes},
    )


def with_kept(review: Review, row: Mapping[str, Any], keep: Collection[str]) -> Review:
    """Copies further fields of a row. One that would overwrite the record's own is renamed."""
    if not keep:
        return review
    flat, fields = flattened(row), dict(review.fields)
    own = {"text": review.text, **review.fields}
    for name in keep:
        if (spelling := kept_spelling(flat, name)) is None:
            continue
        value = flat[spelling]
        is_taken = own[name] != value if name in own else name in (*RECORD_NAMES, *_NOTES)
        if is_taken or name not in own:
            fields[kept_name(name) if is_taken else name] = value
    return replace(review, fields=fields)


def kept_name(name: str) -> str:
    """Gives the name for a user's field whose own name already has a meaning in the output."""
    return f"kept_{name}"


def kept_spelling(row: Mapping[str, Any], name: str) -> str | None:
    return spelling_in(row, name) or spelling_in(row, kept_name(name))


def occurrences(text: str, term: str) -> list[Span]:
    """Finds a term as whole words, in any letter case. Chinese and Japanese show no words' ends."""
    words = r"\s+".join(map(re.escape, term.split()))
    places = (match.span() for match in re.finditer(words, text, re.IGNORECASE)) if words else ()
    return [
        Span.of(text, *edges)
        for edges in places
        if not any(_INSIDE_A_WORD.match(text, edge) for edge in edges)
    ]


def is_error_row(row: Any) -> bool:
    return isinstance(row, Mapping) and row.keys() == {"line", "error"}


def _dated(value: Any) -> Any:
    """A count of seconds or milliseconds since 1970 becomes its day in UTC."""
    if _is_whole(value) or (isinstance(value, str) and re.fullmatch("[0-9]{9,13}", value)):
        for seconds in (int(value), int(value) // 1000):
            if seconds in _EPOCH_SECONDS:
                return datetime.fromtimestamp(seconds, UTC).date().isoformat()
    return value


def _unlabelled(row: Mapping[str, Any]) -> Review:
    refuse_newer("the record", row.get(MARK, 1))
    tokens = _list(row, "tokens")
    if tokens and not all(isinstance(token, str) for token in tokens):
        raise ValueError('"tokens" must be a list of strings')
    joined = None if tokens is None else " ".join(tokens)

    flat = flattened(row)
    columns = columns_of(flat)
    if columns.is_ambiguous:
        raise ValueError(f'the text could be any of {[*columns.texts]}; name the right one "text"')
    if not columns.texts and joined is None:
        raise ValueError(f'the row has no "text" field, only {list(flat)[:20]}')
    text, sections = joined_text([(name, flat[name]) for name in columns.texts] or [("", joined)])
    if len(text) > MAX_TEXT_LENGTH:
        raise ValueError(f"the text has {len(text):,} characters; the limit is {MAX_TEXT_LENGTH:,}")

    fields = {
        role: _dated(flat[name]) if role == "date" else flat[name]
        for role, name in columns.fields.items()
        if can_be(name, flat[name])
    }
    words = tuple(tokens) if tokens and text == joined else None
    return Review(text, tokens=words, fields=fields, sections=sections)


def _list(row: Mapping[str, Any], name: str) -> list[Any] | None:
    value = row.get(spelling_in(row, name) or name)
    if value is not None and not isinstance(value, list | tuple):
        raise ValueError(f'"{name}" must be a list, not {type(value).__name__}')
    return None if value is None else list(value)


def _asked(text: str, aspects: list[Any]) -> tuple[Span, ...]:
    """A string stands for each place where it occurs."""
    if len(aspects) > MAX_ASKED_ASPECTS:
        raise ValueError(f"{len(aspects):,} aspects are given; the limit is {MAX_ASKED_ASPECTS:,}")
    spans = []
    for aspect in aspects:
        if not isinstance(aspect, str):
            spans.append(_span(text, aspect))
        else:
            spans += occurrences(text, aspect)
    return distinct(spans)


def _span(text: str, value: Any) -> Span:
    if not isinstance(value, Mapping) or not all(_is_whole(value.get(k)) for k in ("start", "end")):
        raise ValueError(f'a term needs whole numbers for "start" and "end", but is {value!r:.80}')
    span = Span.of(text, int(value["start"]), int(value["end"]))
    if value.get("text", span.text) != span.text:
        raise ValueError(
            f"the text at {span.start}:{span.end} is {span.text!r:.80}, not {value['text']!r:.80}; "
            "offsets count code points, and the end is exclusive"
        )
    return span


def _is_whole(number: Any) -> bool:
    return type(number) is int or (type(number) is float and number.is_integer())


def _pair(text: str, value: Any) -> Pair:
    if not isinstance(value, Mapping) or not {"aspect", "opinion"} <= value.keys():
        raise ValueError(f'a pair needs an "aspect" and an "opinion", but is {value!r:.80}')
    aspect, opinion = (
        None if value[side] is None else _span(text, value[side]) for side in ("aspect", "opinion")
    )
    polarity, category, score = map(value.get, ("polarity", "category", "score"))
    if score is not None and not (type(score) in (int, float) and 0 <= score <= 1):
        raise ValueError(f"a score must be a number from 0 to 1, but is {score!r:.80}")
    if (request := value.get("request")) not in (True, False, None):
        raise ValueError(f'"request" must be true or false, but is {request!r:.80}')
    return Pair(
        aspect,
        opinion,
        polarity_named(polarity) if polarity else None,
        None if category in (None, "") else str(category),
        score,
        bool(request),
    )
