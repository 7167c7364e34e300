import pytest

from paote_allennlp.text.pieces import MAX_PIECES_PER_WORD, WordPieces
from tests.tiny_tokenizers import trained_tokenizer

UNKNOWN = 9999


@pytest.fixture(params=["WordPiece", "BPE", "SentencePiece"])
def both(request, tmp_path):
    tokenizer = trained_tokenizer(request.param)
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    return tokenizer, WordPieces(tmp_path / "tokenizer.json", UNKNOWN)


def test_words_get_the_pieces_that_they_have_in_running_text(both):
    tokenizer, pieces = both
    ids, bounds = pieces.encode(["flimsy", "zippers"])
    assert ids == tokenizer.encode(" flimsy zippers").ids
    assert bounds == [1, len(tokenizer.encode(" flimsy").ids) - 1, len(ids) - 1]


@pytest.mark.parametrize("word", ["[SEP]", "[PAD]", "</s>", "<pad>", "\u200b", "ab-" * 99])
def test_a_word_is_a_few_plain_pieces(both, word):
    tokenizer, pieces = both
    assert 1 <= len(pieces.of(word)) <= MAX_PIECES_PER_WORD
    assert not {*pieces.of(word)} & tokenizer.get_added_tokens_decoder().keys()
