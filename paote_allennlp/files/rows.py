"""From a JSON row, as users write it, to a review."""

import re
from collections.abc import Collection, Hashable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from paote_allennlp.files.versions import MARK, refuse_newer
from paote_allennlp.records import SKIPPED, Pair, Review, Span, distinct, polarity_named

MAX_TEXT_LENGTH = 1_000_000
MAX_ASKED_ASPECTS = 1_000

COLUMNS = {
    "text": "text reviewtext reviewbody review reviews body content comment comments "
    "feedback sentence",
    "id": "id reviewid",
    "product": "product productid businessid parentasin asin packagename productname restaurant",
    "rating": "rating stars starrating overall",
    "date": "date reviewdate reviewsubmitdateandtime unixreviewtime timestamp",
}
"""The usual names of each field, as `plain_name` spells them. The first that a row has wins."""

_ROLES = {name: role for role, names in COLUMNS.items() for name in names.split()}
# Seconds since 1970, from 1990 on. Any such time in milliseconds is far above the last.
_EPOCH_SECONDS = range(631_152_000, 10**10)
_RECORD_NAMES = ("text", "tokens", "aspects", "opinions", "pairs")


def parse_input(row: Any, keep: Collection[str] = ()) -> Review:
    """A review to extract from. Its `aspects`, if any, are the ones being asked about."""
    if isinstance(row, list):
        raise ValueError("the row is a JSON array; write one review to a line")
    if not isinstance(row, Mapping):
        row = {"text": row}
    named = _by_plain_name(row)
    review = _unlabelled(row, named)
    asked = _list(named, "aspects")
    kept = {
        name: named[plain_name(name)]
        for name in keep
        if plain_name(name) in named and name not in _RECORD_NAMES
    }
    return replace(
        review,
        aspects=None if asked is None else _asked(review.text, asked),
        fields={**review.fields, **kept},
    )


def parse_labelled(row: Any) -> Review:
    """A review with gold or predicted labels. The terms of its pairs need not be listed again."""
    if not isinstance(row, Mapping):
        raise ValueError("a labelled row must be a JSON object")
    named = _by_plain_name(row)
    review = _unlabelled(row, named)
    skipped = {SKIPPED: row[SKIPPED]} if row.get(SKIPPED) else {}
    aspects, opinions, pairs = (_list(named, name) for name in ("aspects", "opinions", "pairs"))
    if aspects is None and opinions is None and pairs is None:
        raise ValueError('the row has no labels; write "pairs": [] if it holds no opinion')
    text = review.text
    parsed = tuple(_pair(text, pair) for pair in pairs or ())
    return replace(
        review,
        aspects=distinct([_span(text, s) for s in aspects or ()] + [p.aspect for p in parsed]),
        opinions=distinct([_span(text, s) for s in opinions or ()] + [p.opinion for p in parsed]),
        pairs=None if pairs is None else parsed,
        fields={**review.fields, **skipped},
    )


def occurrences(text: str, term: str) -> list[Span]:
    """As whole words, in any letter case."""
    words = r"\s+".join(map(re.escape, term.split()))
    matches = re.finditer(rf"(?<!\w){words}(?!\w)", text, re.IGNORECASE) if words else ()
    return [Span.of(text, *match.span()) for match in matches]


def is_error_row(row: Any) -> bool:
    return isinstance(row, Mapping) and row.keys() == {"line", "error"}


@lru_cache(maxsize=1024)
def plain_name(name: Hashable) -> str:
    """`Review Text`, `review_text` and `reviewText` are one name."""
    return re.sub(r"[\s_.\ufeff-]", "", str(name)).lower()


def column_of(name: Hashable) -> str | None:
    """The field that a column usually stands for."""
    return _ROLES.get(plain_name(name))


def _by_plain_name(row: Mapping[str, Any]) -> dict[str, Any]:
    """An exact spelling wins."""
    return {plain_name(name): value for name, value in row.items()} | {**row}


def _dated(value: Any) -> Any:
    """A count of seconds or milliseconds since 1970 becomes its day in UTC."""
    if _is_whole(value) or (isinstance(value, str) and re.fullmatch("[0-9]{9,13}", value)):
        for seconds in (int(value), int(value) // 1000):
            if seconds in _EPOCH_SECONDS:
                return datetime.fromtimestamp(seconds, UTC).date().isoformat()
    return value


def _unlabelled(row: Mapping[str, Any], named: Mapping[str, Any]) -> Review:
    refuse_newer("the record", row.get(MARK, 1))
    tokens = _list(named, "tokens")
    if tokens and not all(isinstance(token, str) for token in tokens):
        raise ValueError('"tokens" must be a list of strings')
    joined = None if tokens is None else " ".join(tokens)

    names = ["text"] if "text" in named else [n for n in COLUMNS["text"].split() if n in named]
    if len(names) > 1:
        raise ValueError(f'the text could be any of {names}; name the right one "text"')
    if not names and joined is None:
        raise ValueError(f'the row has no "text" field, only {list(row)[:20]}')
    text = named[names[0]] if names else joined
    if text is None:
        text = ""
    if not isinstance(text, str):
        raise ValueError(f"the text must be a string, not {type(text).__name__}")
    if len(text) > MAX_TEXT_LENGTH:
        raise ValueError(f"the text has {len(text):,} characters; the limit is {MAX_TEXT_LENGTH:,}")

    fields = {}
    for role in ("id", "product", "rating", "date"):
        if found := [named[name] for name in COLUMNS[role].split() if name in named]:
            fields[role] = _dated(found[0]) if role == "date" else found[0]
    return Review(text, tokens=tuple(tokens) if tokens and text == joined else None, fields=fields)


def _list(named: Mapping[str, Any], name: str) -> list[Any] | None:
    value = named.get(name)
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
