"""Tiny tokenizers of the three families."""

from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

from tests.helpers import FIXTURES, REVIEWS, read_rows

SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]


def trained_tokenizer(family):
    if family == "WordPiece":
        return Tokenizer.from_file(str(FIXTURES / "encoder/tokenizer.json"))
    if family == "BPE":
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(special_tokens=SPECIAL, initial_alphabet=alphabet)
    else:
        tokenizer = Tokenizer(models.Unigram())
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
        trainer = trainers.UnigramTrainer(special_tokens=SPECIAL, unk_token="<unk>")
    tokenizer.train_from_iterator([row["text"] for row in read_rows(REVIEWS)] * 3, trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    return tokenizer
