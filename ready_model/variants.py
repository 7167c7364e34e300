"""New sentences made from real ones, for the teacher to label."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

_SWAP_SHARE = 0.2
_MAX_WORDS = 40


class Variants:
    """Sentences are words joined by spaces."""

    def __init__(self, corpus: Sequence[str], seed: int = 1) -> None:
        self._random = random.Random(seed)
        self._between: dict[tuple[str, str], list[str]] = defaultdict(list)
        for words in map(str.split, corpus):
            for before, word, after in zip(words, words[1:], words[2:], strict=False):
                self._between[before.lower(), after].append(word)

    def of(self, sentences: Sequence[str], count: int) -> Iterator[str]:
        """Half are two sentences spliced at a word that they share. All have words swapped."""
        split = [words for words in map(str.split, sentences) if len(words) <= _MAX_WORDS]
        places = defaultdict(list)
        for words in split:
            for position, word in enumerate(words):
                places[word].append((words, position))
        for words in self._random.choices(split, k=count):
            if self._random.random() < 0.5:
                cut = self._random.randrange(len(words))
                other, position = self._random.choice(places[words[cut]])
                words = words[:cut] + other[position:]
            yield " ".join(self._swapped(words.copy()))

    def _swapped(self, words: list[str]) -> list[str]:
        """A word gives way to one that the corpus has between the same neighbours."""
        for position in range(1, len(words) - 1):
            options = self._between.get((words[position - 1].lower(), words[position + 1]))
            if options and self._random.random() < _SWAP_SHARE:
                words[position] = self._random.choice(options)
        return words
