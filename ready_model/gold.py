"""The public labelled sets, recast as sentences in Fan's convention, less every test sentence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from paote_allennlp.data import datasets
from paote_allennlp.data.catalogue import YEARS
from paote_allennlp.data.records import Pair, Review, distinct
from paote_allennlp.text.pool import held_out_keys, text_key, without
from paote_allennlp.text.segmenter import Segmenter
from ready_model.shortening import Shortener

DOMAINS = ("dmaste/electronics", "dmaste/beauty", "dmaste/home")
UNSEEN = "dmaste/fashion"
"""Left out, to show how the model does on a kind of product that it never saw."""

_DEV_REVIEWS = 60


class Gold(NamedTuple):
    fan: list[Review]
    others: list[Review]
    dev: list[Review]
    texts: list[str]
    """Sentences about laptops and restaurants, whether or not their labels were used."""


def gold() -> Gold:
    segmenter = Segmenter()
    tests = held_out_keys(DOMAINS, segmenter)

    def load(*sources: str) -> list[Review]:
        return without((r for s in sources for r in datasets.load(s)), tests, segmenter)[0]

    aste = load(*(f"aste_v2/{year}:{split}" for year in YEARS for split in ("train", "dev")))
    fan_dev, fan = (
        _with_polarity(load(*(f"fan2019/{year}:{split}" for year in YEARS)), aste)
        for split in ("dev", "train")
    )
    restaurants, laptops = load("acos/restaurant:train"), load("acos/laptop:train")
    chen = load(*(f"chen2020/{year}:train" for year in YEARS[:3]))
    products = load(*(f"{domain}:train" for domain in DOMAINS))
    products_dev = [r for domain in DOMAINS for r in load(f"{domain}:dev")[:_DEV_REVIEWS]]

    short = Shortener([*fan, *restaurants, *laptops, *products])

    def recast(reviews: Iterable[Review]) -> list[Review]:
        shortened = (_labelled(r, map(short, r.pairs or ())) for r in reviews)
        return [sentence for review in shortened for sentence in _sentences(review, segmenter)]

    others = [
        *(
            _labelled(r, r.pairs or ())
            for r in restaurants
            if all(p.opinion for p in r.pairs or ())
        ),
        *(review for review in chen if not (review.aspects or review.opinions)),
        *recast(products),
    ]
    seen: set[str] = set()
    dev, fan, others = (_new(r, seen) for r in ([*fan_dev, *recast(products_dev)], fan, others))
    texts = _new([*fan, *restaurants, *laptops, *chen], {text_key(review.text) for review in dev})
    return Gold(fan, others, dev, [review.text for review in texts])


def untested(texts: Iterable[str]) -> list[str]:
    segmenter = Segmenter()
    kept, _ = without(map(Review, texts), held_out_keys(DOMAINS, segmenter), segmenter)
    return [review.text for review in kept]


def _new(reviews: Iterable[Review], seen: set[str]) -> list[Review]:
    """The first of each text that is not in `seen`, which then holds them too."""
    firsts: dict[str, Review] = {}
    for review in reviews:
        if (key := text_key(review.text)) and key not in seen:
            firsts.setdefault(key, review)
    seen.update(firsts)
    return [*firsts.values()]


def _labelled(review: Review, pairs: Iterable[Pair]) -> Review:
    unique = tuple(dict.fromkeys(replace(pair, category=None) for pair in pairs))
    aspects, opinions = distinct(p.aspect for p in unique), distinct(p.opinion for p in unique)
    return Review(review.text, aspects, opinions, unique, review.tokens)


def _with_polarity(fan: Sequence[Review], aste: Sequence[Review]) -> list[Review]:
    def key(review: Review, pair: Pair) -> tuple[str, ...]:
        return text_key(review.text), *(text_key(side.text) for side in pair.stated)

    polarities = {
        key(review, pair): pair.polarity for review in aste for pair in review.pairs or ()
    }
    return [
        _labelled(r, (replace(p, polarity=polarities.get(key(r, p))) for p in r.pairs or ()))
        for r in fan
    ]


def _sentences(review: Review, segmenter: Segmenter) -> Iterator[Review]:
    """An aspect that is named in another sentence becomes implicit."""
    raw = replace(review, tokens=None)
    for words in segmenter.sentences(raw):
        start, end = words[0].start, words[-1].end
        pairs = (
            pair if pair.aspect and start <= pair.aspect.start < end else replace(pair, aspect=None)
            for pair in review.pairs or ()
        )
        sentence = replace(raw, pairs=tuple(pairs)).excerpt(start, end)
        yield _labelled(sentence, sentence.pairs or ())
