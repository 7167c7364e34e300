"""Groups the wordings of an aspect into topics. A missed merge is better than a wrong one."""

import logging
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from functools import lru_cache

from pluralizer import Pluralizer

from paote_allennlp.errors import DataError
from paote_allennlp.report.edits import TopicEdits
from paote_allennlp.text.cleaning import clean

logger = logging.getLogger(__name__)

UNSTATED = ""
"""This is the topic of opinions that name no aspect, or only a pronoun."""

_PLAIN = re.compile(r"[-a-zA-Z0-9 .,'$%/]*")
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
_PLURALIZER = Pluralizer()
_PLURALIZER.add_singular_rule(re.compile("lens(es)?$"), "lens")
# In a review, these seldom mean several of their singular.
_NOT_PLURALS = re.compile(
    r"\b(glasses|shorts|goods|windows|greens|sweets|flats|tights|spirits|dates|media)$"
)


def folded(text: str) -> str:
    """Gives a text in lower case, with single spaces and without markup."""
    if not _PLAIN.fullmatch(text):
        text = unicodedata.normalize("NFKC", clean(text).text)
    return " ".join(text.lower().split())


def wording(aspect: str) -> str:
    """Gives an aspect's words, folded and without a determiner. A pronoun gives `UNSTATED`."""
    words = _DETERMINERS.sub("", folded(aspect).strip("\"'*()[] "))
    return UNSTATED if _PRONOUNS.fullmatch(words) else words


def group(counts: Mapping[str, int], topic_edits: TopicEdits) -> dict[str, str]:
    """Maps each wording that is not hidden to its topic, which its commonest wording names."""
    present = {*map(spelling, counts)}
    members = defaultdict(list)
    for words, _ in Counter(dict(sorted(counts.items()))).most_common():
        members[_root(words, present)].append(words)
    named = {words: wordings[0] for wordings in members.values() for words in wordings}

    chosen: dict[str, str] = {}
    for topic, listed in topic_edits.topics.items():
        for words in {*map(wording, listed)} | ({wording(topic)} & counts.keys()):
            if chosen.setdefault(words, topic) != topic:
                raise DataError(f"{words!r} is in two topics: {chosen[words]!r} and {topic!r}")
    hidden = {*map(wording, topic_edits.hide)}
    if unknown := (chosen.keys() | hidden) - counts.keys() - {*map(wording, topic_edits.topics)}:
        logger.warning("No review mentions: %s", ", ".join(sorted(unknown)))
    topics = {w: chosen.get(w) or chosen.get(name, name) for w, name in named.items()}
    return {w: topic for w, topic in topics.items() if not hidden & {w, wording(topic)}}


@lru_cache(maxsize=2**16)
def spelling(words: str) -> str:
    """Spells alike the wordings that differ in spaces, hyphens, British spelling or a plural."""
    for british, american in _SPELLINGS.items():
        words = words.replace(british, american)
    key = re.sub(r"[ -]", "", words)
    if _NOT_PLURALS.search(words) or (len(key) <= 3 and key.endswith("s")):
        return key
    last = re.split(r"[ -]", words)[-1]
    return key.removesuffix(last) + _singular(last)


@lru_cache(maxsize=2**16)
def _singular(word: str) -> str:
    # By way of the plural, "hoodie" and "hoodies" agree, although the rules give "hoody".
    return _PLURALIZER.singular(_PLURALIZER.plural(word))


def _root(words: str, present: Container[str]) -> str:
    """Gives the key of a simpler wording if the reviews use that one too, or else its own."""
    if match := _OF_A_THING.fullmatch(words):
        thing = next(filter(None, match.groups()))
        if (root := _root(thing, present)) in present:
            return root
    if (verb := _VERBS.get(words)) and verb in present:
        return verb
    return spelling(words)
