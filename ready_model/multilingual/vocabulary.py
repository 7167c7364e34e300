"""Cuts XLM-RoBERTa's 250,000 word pieces down to those that eleven languages need."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import regex
import torch
from more_itertools import flatten
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers
from transformers import AutoModel, AutoTokenizer, PreTrainedTokenizerFast

from paote_allennlp.files.saving import atomic_folder
from paote_allennlp.records import UNSPACED

SOURCE = "FacebookAI/xlm-roberta-base"
"""The multilingual MiniLM has the same pieces."""
_SIZE = 50_000
_LETTERS = "a-zà-ïñ-öù-üßœąćęłńśźżа-яё"
_CHARACTER = regex.compile(rf"[\u2581{_LETTERS}{UNSPACED}\p{{P}}\p{{S}}\d]", regex.IGNORECASE)
_WORD = regex.compile(rf"\u2581?[{_LETTERS}{UNSPACED}]+")
_RARE_CHARACTER = -14.5
"""A character with a lower log-probability than this is kept only if the texts have it."""


def chosen_pieces(texts: Sequence[str]) -> list[int]:
    """Takes the special pieces and the characters, then the texts' pieces, then common ones."""
    tokenizer = AutoTokenizer.from_pretrained(SOURCE)
    vocabulary = json.loads(tokenizer.backend_tokenizer.to_str())["model"]["vocab"]
    counts = Counter(flatten(tokenizer([*texts], add_special_tokens=False).input_ids))
    special = set(tokenizer.all_special_ids)

    def rank(number: int) -> tuple[bool | float, ...]:
        piece, log_chance = vocabulary[number]
        is_character = bool(_CHARACTER.fullmatch(piece)) and log_chance > _RARE_CHARACTER
        is_needed = number in special or is_character or (len(piece) == 1 and number in counts)
        return is_needed, counts[number], bool(_WORD.fullmatch(piece)), log_chance

    return sorted(sorted(range(len(vocabulary)), key=rank)[-_SIZE:])


@torch.no_grad()
def cut_down(name: str, pieces: Sequence[int], output: Path) -> None:
    """Saves an encoder with these pieces alone."""
    model = AutoModel.from_pretrained(name, dtype=torch.float32)
    table = model.get_input_embeddings().weight[[*pieces]]
    model.set_input_embeddings(torch.nn.Embedding.from_pretrained(table))
    model.config.vocab_size = len(pieces)
    with atomic_folder(output) as draft:
        model.save_pretrained(draft)
        _tokenizer(pieces).save_pretrained(draft)


def _tokenizer(pieces: Sequence[int]) -> PreTrainedTokenizerFast:
    """Words are split after a space, which signs and unspaced scripts never had in pretraining."""
    source = AutoTokenizer.from_pretrained(SOURCE)
    vocabulary = json.loads(source.backend_tokenizer.to_str())["model"]["vocab"]
    kept = [(vocabulary[number][0], round(vocabulary[number][1], 2)) for number in pieces]
    tokenizer = Tokenizer(models.Unigram(kept, source.unk_token_id))
    needless_space = Regex(rf" (?=[{UNSPACED}\p{{P}}])")
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.NFKC(), normalizers.Replace(needless_space, "")]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="never")
    tokenizer.post_processor = source.backend_tokenizer.post_processor
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, **source.special_tokens_map)
