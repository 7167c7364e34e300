"""Indexes words for the `transformer_words` embedder."""

from typing import Any, Optional

from allennlp.data import Token, TokenIndexer, Vocabulary

from paote_allennlp.errors import DataError
from paote_allennlp.plugin.data.fields import CONVENTION_NAMESPACE, namespace_ids
from paote_allennlp.plugin.encoder_files import encoder_files
from paote_allennlp.text.pieces import WordPieces


@TokenIndexer.register("transformer_words")
class TransformerWordsIndexer(TokenIndexer):
    """Splits words into the pieces that the `transformer_words` embedder reads.

    Unlike the stock mismatched indexer, this one gives BPE words their leading space, reads a
    literal `[SEP]` as text, keeps pieces out of the vocabulary, and loads from an archive offline.
    A token's `tag_` names the labelling convention that its sentence is read in.

    Args:
        model_name: The transformer's name on the Hugging Face Hub, or its folder.
    """

    def __init__(self, model_name: str, serialization_dir: Optional[str] = None) -> None:
        super().__init__()
        files = encoder_files(model_name, serialization_dir)
        self.pieces = WordPieces(files.folder / "tokenizer.json", files.unknown_id)

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        if token.tag_:
            counter[CONVENTION_NAMESPACE][token.tag_] += 1

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> dict[str, Any]:
        ids, bounds = self.pieces.encode(token.text for token in tokens)
        return {
            "piece_ids": ids,
            "piece_mask": [True] * len(ids),
            "word_bounds": bounds,
            "mask": [True] * len(tokens),
            "convention": [convention_id(tokens[0].tag_ if tokens else None, vocabulary)],
        }

    def get_empty_token_list(self) -> dict[str, Any]:
        return {"piece_ids": [], "piece_mask": [], "word_bounds": [], "mask": [], "convention": []}


def convention_id(name: Optional[str], vocabulary: Vocabulary) -> int:
    learnt = namespace_ids(vocabulary, CONVENTION_NAMESPACE)
    if len(learnt) < 2:
        return 0
    if name not in learnt:
        raise DataError(f"the model knows the conventions {', '.join(learnt)}, but not {name}")
    return learnt[name]
