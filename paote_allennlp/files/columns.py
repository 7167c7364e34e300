"""Tells from a column's name what it holds: the text, an id, a product, a rating or a date."""

import re
from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from paote_allennlp.records import Section

TEXT_NAMES = (
    "text",
    "reviewtext reviewbody reviewcontent reviewdescription review reviews body content comment "
    "comments feedback sentence attributesbody contentlabel texttext",
    "pros positivereview liked likedtext cons negativereview disliked dislikedtext",
    "message commenttext",
)
"""The text's usual names, as `plain_name` spells them. A group gives way to any before it."""

FIELD_NAMES = {
    "id": "id reviewid recommendationid idlabel",
    "product": "product productid businessid parentasin asin packagename productname restaurant "
    "producttitle productsku sku appid appname hotelname businessname locationname",
    "rating": "rating stars starrating overall reviewrating reviewstars reviewscore reviewerscore "
    "ratingscore overallrating attributesrating im:ratinglabel score",
    "date": "date reviewdate reviewsubmitdateandtime unixreviewtime timestamp reviewcreated "
    "reviewcreationdate createdat createddate datecreated createtime attributescreateddate "
    "timestampcreated reviewedat reviewedin publishedat publishtime updatedlabel at time",
}
"""The usual names of each field. Of those that a row has, the first listed here wins."""

ROLES = ("text", *FIELD_NAMES)

_ROLE_OF = {
    name: role
    for role, names in {"text": " ".join(TEXT_NAMES), **FIELD_NAMES}.items()
    for name in names.split()
}
_POLARITY_OF = {
    **dict.fromkeys(("pros", "positivereview", "liked", "likedtext", "positive"), "positive"),
    **dict.fromkeys(("cons", "negativereview", "disliked", "dislikedtext", "negative"), "negative"),
}
# Booking.com writes these where a guest left one of the two boxes empty.
_FILLERS = ("no positive", "no negative")
# "Nothing, all was great" under cons is no con, so there the model decides.
_DENIAL = re.compile(
    r"(?i)\W*(?:(?:absolutely|honestly|really|there (?:is|was|were)) )?"
    r"(?:nothing|none|n[/ ]?a\b|no (?:complaint|con|negative|problem|issue|pro|positive)s?\b"
    r"|(?:everything|all) (?:was|is)\b|(?:i |we )?(?:can|could)(?:\W?not|n?\W?t) (?:think|fault))"
)
_DAY = re.compile(r".*(\d{4}|\d[-/.]\d+[-/.]\d).*")
_VAGUE = {"score": re.compile(r"(10|[1-9])(\D.*)?|0(\.0)?"), "at": _DAY, "time": _DAY}
_UNIT = re.compile(r"\((utc|gmt|(outof)?\d+(to\d+)?)\)$")
_MAX_PATH_STEPS = 8
_BETWEEN_TEXTS = "\n\n"


class Columns(NamedTuple):
    """The names under which a row holds its text and its fields."""

    texts: tuple[str, ...]
    fields: Mapping[str, str]

    @property
    def is_ambiguous(self) -> bool:
        """Pros and cons are parts of one text, but of other names only one can be right."""
        return len(self.texts) > 1 and not all(map(_polarity_of, self.texts))


@lru_cache(maxsize=4096)
def plain_name(name: Hashable) -> str:
    """`Review Text`, `review_text`, `reviewText` and `review.text` are one name."""
    return re.sub(r"[\s_.\ufeff-]", "", str(name)).lower()


@lru_cache(maxsize=4096)
def role_of(name: Hashable) -> str | None:
    """Gives what a column of this name usually holds. `Rating (1-5)` is a rating."""
    role = _ROLE_OF.get(_without_unit(name))
    return None if role == "text" and plain_name(name) not in _ROLE_OF else role


def can_be(name: Hashable, value: Any) -> bool:
    """`score`, `at` and `time` have other uses, so they must also look like a rating or a day."""
    form = _VAGUE.get(plain_name(name))
    return form is None or value is None or bool(form.fullmatch(str(value)))


@lru_cache(maxsize=256)
def usual_columns(names: tuple[str, ...]) -> Columns:
    """Chooses among these names. Of two spellings of one name, the plain one or the first wins."""
    usual = [name for name in reversed(names) if role_of(name)]
    spelled = {form(name): name for form in (_without_unit, plain_name, str) for name in usual}
    if "opinion" in map(plain_name, names):
        spelled.pop("score", None)  # It is the pair's.

    def present(listed: str) -> tuple[str, ...]:
        return tuple(spelled[name] for name in listed.split() if name in spelled)

    fields = {role: found[0] for role, listed in FIELD_NAMES.items() if (found := present(listed))}
    return Columns(next(filter(None, map(present, TEXT_NAMES)), ()), fields)


def columns_of(row: Mapping[str, Any]) -> Columns:
    """Chooses among the names of a flattened row. A nested object itself is the last resort."""
    columns = usual_columns(tuple(row))
    if dict not in map(type, row.values()):
        return columns
    plain = usual_columns(tuple(name for name, value in row.items() if type(value) is not dict))
    return Columns(plain.texts or columns.texts, {**columns.fields, **plain.fields})


def flattened(row: Mapping[str, Any], steps: int = _MAX_PATH_STEPS) -> Mapping[str, Any]:
    """Adds what nested objects hold, under dotted paths such as `attributes.body`."""
    if not steps or dict not in map(type, row.values()):
        return row
    flat = dict(row)
    for name, value in row.items():
        if type(value) is dict:
            for key, inner in flattened(value, steps - 1).items():
                flat.setdefault(f"{name}.{key}", inner)
    return flat


def spelling_in(names: Iterable[str], wanted: str) -> str | None:
    """Gives a row's own spelling of a name that the user typed, if the row has it."""
    return _spelling_in(tuple(names), wanted)


def joined_text(parts: Iterable[tuple[str, Any]]) -> tuple[str, tuple[Section, ...]]:
    """Joins the texts of named columns, and marks those whose name tells their polarity."""
    text, sections = "", []
    for name, part in parts:
        if not isinstance(part, str | None):
            raise ValueError(f"the text must be a string, not {type(part).__name__}")
        polarity = _polarity_of(name)
        if not part or (polarity and part.strip().lower() in _FILLERS):
            continue
        text += _BETWEEN_TEXTS + part if text else part
        if polarity and not _DENIAL.match(part):
            sections.append(Section(len(text) - len(part), len(text), polarity))
    return text, tuple(sections)


@lru_cache(maxsize=1024)
def _spelling_in(names: tuple[str, ...], wanted: str) -> str | None:
    alike = (name for name in names if plain_name(name) == plain_name(wanted))
    return wanted if wanted in names else next(alike, None)


@lru_cache(maxsize=256)
def _polarity_of(name: str) -> str | None:
    last_step = name.rpartition(".")[2]
    return _POLARITY_OF.get(plain_name(name)) or _POLARITY_OF.get(plain_name(last_step))


def _without_unit(name: Hashable) -> str:
    return _UNIT.sub("", plain_name(name))
