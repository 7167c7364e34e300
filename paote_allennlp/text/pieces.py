"""Splits words into a transformer's word pieces."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate, chain
from pathlib import Path

from tokenizers import Tokenizer

MAX_PIECES_PER_WORD = 16


class WordPieces:
    """Splits each word as it would be split after a space, and never into a control token."""

    def __init__(self, tokenizer_file: Path, unknown_id: int) -> None:
        tokenizer = Tokenizer.from_file(str(tokenizer_file))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True
        self._tokenizer = tokenizer
        self.unknown_id = unknown_id
        added = tokenizer.get_added_tokens_decoder()
        self._control_ids = {piece for piece, token in added.items() if token.special}

        frame = tokenizer.encode("a")
        inside = [i for i, special in enumerate(frame.special_tokens_mask) if not special]
        self._opening, self._closing = frame.ids[: inside[0]], frame.ids[inside[-1] + 1 :]
        self.of = lru_cache(maxsize=100_000)(self._split)
        self.count = lru_cache(maxsize=100_000)(lambda word: len(self.of(word)))

    def encode(self, words: Iterable[str]) -> tuple[list[int], list[int]]:
        """Returns a sentence's ids, and where among them each word begins and the last ends."""
        each = [*map(self.of, words)]
        bounds = accumulate(map(len, each), initial=len(self._opening))
        return [*chain(self._opening, *each, self._closing)], [*bounds]

    def ends(self, run: str) -> list[int]:
        """Tells where each piece ends in a run of text that has no spaces."""
        offsets = self._tokenizer.encode(" " + run, add_special_tokens=False).offsets
        return [end - 1 for _, end in offsets if end]

    def save(self, tokenizer_file: Path) -> None:
        self._tokenizer.save(str(tokenizer_file), pretty=False)

    def _split(self, word: str) -> list[int]:
        ids = self._tokenizer.encode(" " + word, add_special_tokens=False).ids[:MAX_PIECES_PER_WORD]
        # A SentencePiece vocabulary holds its control tokens as ordinary pieces too.
        return [piece for piece in ids if piece not in self._control_ids] or [self.unknown_id]
