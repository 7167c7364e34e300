"""The path from text to pairs, with a back end whose judgement is a fixed rule."""

from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paote_allennlp import Extractor
from paote_allennlp.evaluation.calibration import Calibrations
from paote_allennlp.extraction.batching import batches
from paote_allennlp.extraction.decoding import decode
from paote_allennlp.extraction.findings import IMPLICIT, Findings, Link, Term
from paote_allennlp.records import Review, Span
from paote_allennlp.text.segmenter import Segmenter
from paote_allennlp.text.windows import Splitter
from tests.helpers import words_of
from tests.strategies import messy_text


class Rule:
    """Pairs each known noun with each known adjective up to two words away."""

    splitter = Splitter(Segmenter(), lambda word: 1 + len(word) // 5, 32)
    needs_aspects = False
    token_budget = 2048
    workers = 2
    calibrations = Calibrations()

    def __init__(self):
        self.batch_sizes = []

    def find(self, windows):
        nouns = [self.places(w, "zipper grip motor colour stitching screen") for w in windows]
        return self.answer(list(zip(windows, nouns, strict=True)))

    def answer(self, questions):
        self.batch_sizes.append(len(questions) * max(w.pieces + 2 for w, _ in questions))
        return [
            Findings(
                links=[
                    Link(aspect, opinion, 0.9)
                    for aspect in aspects
                    for opinion in self.places(window, "flimsy good weak nice bad crisp")
                    if abs(aspect[0] - opinion[0]) <= 2
                ]
            )
            for window, aspects in questions
        ]

    def places(self, window, known):
        return [(i, i + 1) for i, form in enumerate(window.forms) if form.lower() in known.split()]


def extract(row):
    return Extractor(Rule()).extract([row])[0]


def test_the_end_of_a_long_review_is_read():
    (pair,) = extract("We drove to the cabin on Friday. " * 120 + "The zipper is flimsy.").pairs
    assert (pair.aspect, pair.opinion) == (Span(3964, 3970, "zipper"), Span(3974, 3980, "flimsy"))


def test_800_words_without_punctuation_give_each_pair_once():
    review = extract("the zipper is flimsy and so we left " * 100)
    assert [pair.aspect.start for pair in review.pairs] == list(range(4, 3600, 36))
    assert len(review.aspects) == len(review.opinions) == 100


def test_text_after_a_word_of_6000_letters_is_read():
    (pair,) = extract("a" * 6000 + " flimsy zipper").pairs
    assert pair.aspect == Span(6008, 6014, "zipper")


def test_batches_stay_under_the_budget():
    backend = Rule()
    text = "".join(f"Crisp screen {n} , so , weak motor , so , good grip . " for n in range(300))
    (review,) = Extractor(backend, token_budget=200).extract(text)
    assert len(review.pairs) == 900
    assert max(backend.batch_sizes) <= 200


def test_markup_separates_words():
    review = extract("Nice colour&hellip;<br />bad stitching")
    assert words_of(review) == [("colour", "Nice"), ("stitching", "bad")]
    assert review.aspects == (Span(5, 11, "colour"), Span(29, 38, "stitching"))


def test_given_aspects_come_back_as_they_were_given():
    review = extract({"text": "Good grip. Weak lids.", "aspects": [{"start": 16, "end": 19}]})
    assert (words_of(review), review.aspects) == ([("lid", "Weak")], (Span(16, 19, "lid"),))


def test_streaming_reads_only_a_chunk_ahead():
    numbers = count()
    reviews = (Review("Good grip", fields={"id": number}) for number in numbers)
    assert [r.fields["id"] for r in islice(Extractor(Rule()).stream(reviews), 3)] == [0, 1, 2]
    assert next(numbers) <= 4001


@given(st.lists(messy_text, max_size=4))
def test_offsets_fit_and_company_changes_nothing(texts):
    reviews = Extractor(Rule(), token_budget=40).extract(texts)
    assert reviews == [extract(text) for text in texts]
    for text, review in zip(texts, reviews, strict=True):
        assert all(text[s.start : s.end] == s.text for s in review.aspects + review.opinions)


def test_the_best_of_overlapping_candidates_stays_and_punctuation_is_no_term():
    review = Review("Very crisp screen, ok stand!")
    (window,) = Rule.splitter(review)
    links = [
        Link((2, 4), (1, 2), 0.9),
        Link((2, 3), (0, 2), 0.8),
        Link((5, 6), (1, 2), 0.7),
        Link((5, 6), (6, 7), 0.99),
    ]
    opinions = [Term((0, 2), 0.99), Term((3, 5), 0.6), Term((3, 4), 0.9)]
    decoded = decode(review, [(window, Findings([], opinions, links))])
    assert words_of(decoded) == [("screen", "crisp"), ("stand", "crisp")]
    assert [term.text for term in decoded.opinions] == ["crisp", "ok"]


@pytest.mark.parametrize(
    "implicit_score, expected",
    [(0.6, [("lid", "broke"), (None, "Sad")]), (0.9, [(None, "broke"), (None, "Sad")])],
)
def test_an_opinion_has_a_stated_aspect_or_an_implicit_one(implicit_score, expected):
    review = Review("lid broke , Sad")
    (window,) = Rule.splitter(review)
    links = [
        Link((0, 1), (1, 2), 0.7),
        Link(IMPLICIT, (1, 2), implicit_score),
        Link(IMPLICIT, (3, 4), 0.6),
    ]
    assert words_of(decode(review, [(window, Findings(links=links))])) == expected


@given(st.lists(st.integers(1, 50)), st.integers(1, 200))
def test_batches_hold_each_item_once_within_the_budget(lengths, budget):
    groups = list(batches(lengths, budget))
    assert sorted(index for group in groups for index in group) == list(range(len(lengths)))
    assert all(len(g) == 1 or len(g) * max(lengths[i] for i in g) <= budget for g in groups)


def test_a_term_does_not_begin_or_end_with_an_emoji():
    review = Review("👍🏽 lid, good 😀")
    (window,) = Rule.splitter(review)
    link = Link(
        (0, window.forms.index(",") + 1), (window.forms.index("good"), len(window.forms)), 1
    )
    assert words_of(decode(review, [(window, Findings(links=[link]))])) == [("lid", "good")]
