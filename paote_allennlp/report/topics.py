"""Groups the wordings of an aspect into topics. A missed merge is better than a wrong one."""

import logging
import re
import tomllib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel, ValidationError

from paote_allennlp.errors import DataError
from paote_allennlp.files.text_files import opened
from paote_allennlp.text.cleaning import clean

logger = logging.getLogger(__name__)

UNSTATED = ""
"""The topic of opinions that name no aspect, or only a pronoun."""

_DETERMINERS = re.compile(r"^((the|an?|my|our|your|his|her|its|their|this|these|those) )+")
_PRONOUNS = re.compile(
    r"i|me|we|us|you|u|he|him|she|her|it|it'?s|they|them|this|that|these|those|there|here|which|"
    r"what|ones?|all|both|mine|ours|(every|some|any|no) ?(thing|one|body)|things?|stuff"
)
# "Battery life" is about the battery, and "quality of the food" about the food.
_OF_A_THING = re.compile(
    r"(battery) life|(price) (?:point|tag|range)|(?!(?:high|low|top|good|poor) )(.+) quality"
    r"|quality of (?:the )?(.+)"
)
_SPELLINGS = {"ambiance": "ambience", "colour": "color", "flavour": "flavor", "odour": "odor"}
# What a thing does is often marked as the aspect: "works well", "worked well".
_VERBS = {
    **{
        f"{verb}{end}": verb for verb in ("work", "look", "smell", "sound") for end in ("ed", "ing")
    },
    **{"tasted": "taste", "tasting": "taste", "priced": "price", "pricing": "price"},
}
_PLURALS = {"s$": "", "ies$": "y", "(?<=[sxzho])es$": "", "(?<=[al])ves$": "f", "ives$": "ife"}
_NOT_PLURALS = re.compile(
    r"ss$|(^|\W)(glasses|shorts|goods|news|windows|ios|greens|sweets|flats|tights|spirits|dates)$"
)


class TopicEdits(BaseModel, extra="forbid"):
    """A user's own file. Each topic lists the wordings, or the whole topics, that it gathers."""

    topics: dict[str, list[str]] = {}
    hide: list[str] = []

    @classmethod
    def read(cls, path: Path) -> "TopicEdits":
        with opened(path) as file:
            try:
                return cls.model_validate(tomllib.loads(file.read()))
            except (tomllib.TOMLDecodeError, ValidationError) as error:
                raise DataError(f"{path} is not a file of topics: {error}") from error


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", clean(text).text).lower().split())


def wording(aspect: str) -> str:
    words = _DETERMINERS.sub("", folded(aspect).strip("\"'*()[] "))
    return UNSTATED if _PRONOUNS.fullmatch(words) else words


def group(counts: Mapping[str, int], edits: TopicEdits) -> dict[str, str]:
    """Each wording's topic, which is named by its commonest one. Hidden wordings are left out."""
    present: Counter[str] = Counter()
    for words, count in counts.items():
        present[_key(words)] += count
    members = defaultdict(list)
    for words, _ in Counter(dict(sorted(counts.items()))).most_common():
        members[_root(words, present)].append(words)
    named = {words: wordings[0] for wordings in members.values() for words in wordings}

    chosen: dict[str, str] = {}
    for topic, listed in edits.topics.items():
        for words in {*map(wording, listed)} | ({wording(topic)} & counts.keys()):
            if chosen.setdefault(words, topic) != topic:
                raise DataError(f"{words!r} is in two topics: {chosen[words]!r} and {topic!r}")
    hidden = {*map(wording, edits.hide)}
    if unknown := (chosen.keys() | hidden) - counts.keys() - {*map(wording, edits.topics)}:
        logger.warning("No review mentions: %s", ", ".join(sorted(unknown)))
    topics = {w: chosen.get(w) or chosen.get(name, name) for w, name in named.items()}
    return {w: topic for w, topic in topics.items() if not hidden & {w, wording(topic)}}


def _key(words: str) -> str:
    """Spaces, hyphens and British spelling make no difference."""
    for british, american in _SPELLINGS.items():
        words = words.replace(british, american)
    return re.sub(r"[ -]", "", words)


def _root(words: str, present: Counter[str]) -> str:
    """A wording joins a simpler one only if the reviews use that one too."""
    if match := _OF_A_THING.fullmatch(words):
        thing = next(filter(None, match.groups()))
        if (root := _root(thing, present)) in present:
            return root
    if (verb := _VERBS.get(words)) and (verb in present or f"{verb}s" in present):
        return _root(f"{verb}s", present)
    key = _key(words)
    if len(key) > 3 and not _NOT_PLURALS.search(words):
        singulars = {re.sub(ending, new, key) for ending, new in _PLURALS.items()} - {key}
        return max(sorted(filter(present.get, singulars)), key=present.__getitem__, default=key)
    return key
