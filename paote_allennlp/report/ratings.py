"""Reads ratings as people write them, and brings mixed scales to one."""

import re
from collections.abc import Iterable
from typing import NamedTuple

COMMON_SCALE = 5

_USUAL_SCALES = (5, 10, 100)
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
_NUMBER_WORD = re.compile("|".join(_NUMBER_WORDS))
_DRAWN_STARS = re.compile("[\u2605\u2b50]+\u2606*")
_NUMBER = r"\d{1,3}(?:[.,]\d+)?"
_UNIT = r"[ _-]?(?:stars?|bubbles?|points?)"
_RATING = re.compile(
    rf"(?:rated |rating:? )?(?P<value>{_NUMBER})(?P<half> and a half)?(?:{_UNIT})?"
    rf"(?: ?(?:/|out of|of) ?(?P<scale>{_NUMBER})(?:{_UNIT})?| ?(?P<percent>%))?(?: rating)?\.?"
)


class Rating(NamedTuple):
    value: float
    scale: float | None
    """This is the highest possible rating, where the text states it."""


def rating_of(written: str) -> Rating | None:
    """Reads `4`, `4,5`, `fourStar`, `8/10`, `80%` or a row of stars. Other text gives `None`."""
    text = " ".join(written.lower().replace("\ufe0f", "").split())
    if _DRAWN_STARS.fullmatch(text):
        return Rating(len(text.rstrip("\u2606")), None)
    text = _NUMBER_WORD.sub(lambda word: str(_NUMBER_WORDS.index(word[0])), text)
    if not (match := _RATING.fullmatch(text.replace(",", "."))):
        return None
    value = float(match["value"]) + 0.5 * bool(match["half"])
    if not (match["scale"] or match["percent"]):
        return Rating(value, None)
    scale = float(match["scale"] or 100)
    return Rating(value, scale) if scale and value <= scale else None


def on_one_scale(written: Iterable[str]) -> tuple[dict[str, float], bool]:
    """Gives each readable rating's value, and whether the scales were mixed.

    Ratings that share a scale keep it, and mixed ones are given out of five. Those that state no
    scale are taken to be on the smallest stated or usual one that holds them all.
    """
    ratings = {text: rating for text in {*written} if (rating := rating_of(text))}
    stated = {rating.scale for rating in ratings.values() if rating.scale}
    highest = max((rating.value for rating in ratings.values() if not rating.scale), default=0)
    implied = min((s for s in (*stated, *_USUAL_SCALES) if s >= highest), default=highest)
    if len({rating.scale or implied for rating in ratings.values()}) < 2:
        return {text: float(rating.value) for text, rating in ratings.items()}, False
    return {
        text: round(COMMON_SCALE * rating.value / (rating.scale or implied), 2)
        for text, rating in ratings.items()
    }, True
