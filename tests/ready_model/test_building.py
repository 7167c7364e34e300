from dataclasses import replace

import pytest
import torch
from ready_model.shortening import Shortener
from ready_model.variants import Variants
from transformers import AutoModel

from ready_model import encoder, gold
from tests.helpers import FIXTURES, labelled


def judged(text, aspect, opinion, polarity):
    review = labelled(text, (aspect, opinion))
    return replace(review, pairs=(replace(review.pairs[0], polarity=polarity),))


@pytest.mark.parametrize(
    "aspect, phrase, polarity, short",
    [
        ("lid", "really easy to clean", "positive", "easy"),
        ("lid", "is not very easy to clean", "negative", "not very easy"),
        ("lid", "is easy to scratch", "negative", "easy to scratch"),
        (None, "it heats quickly", "positive", "heats quickly"),
    ],
)
def test_a_phrase_is_cut_to_the_word_that_judges(aspect, phrase, polarity, short):
    known = [judged(word, None, word, "positive") for word in ("easy", "quickly")]
    review = judged(f"The lid {phrase}.", aspect, phrase, polarity)
    opinion = Shortener(known)(review.pairs[0]).opinion
    assert review.text[opinion.start : opinion.end] == opinion.text == short


def test_variants_splice_at_shared_words_and_swap_between_the_same_neighbours():
    corpus = ["the lid is loose", "a fan is loud", "the grip is good"]
    made = {*Variants(corpus).of(corpus[:2], 300)}
    assert made == {
        f"{thing} is {how}"
        for thing in ("the lid", "the grip", "a fan")
        for how in ("loose", "loud")
    }


def test_a_shrunk_encoder_keeps_its_lower_layers(tmp_path):
    encoder.shrink(str(FIXTURES / "encoder"), 1, 8, tmp_path / "small")
    (small,), (whole, *_) = (
        AutoModel.from_pretrained(path).encoder.layer
        for path in (tmp_path / "small", FIXTURES / "encoder")
    )
    rows = small.intermediate.dense.weight
    assert (rows[:, None] == whole.intermediate.dense.weight).all(-1).any(-1).tolist() == [True] * 8
    assert torch.equal(small.attention.self.key.weight, whole.attention.self.key.weight)


def test_no_labelled_sentence_is_in_a_test_split_or_in_two_parts(benchmarks):
    fan, others, dev, _ = gold.gold()
    texts = [review.text for review in (*fan, *others, *dev)]
    assert len({*texts}) == len(texts) and gold.untested(texts) == texts
