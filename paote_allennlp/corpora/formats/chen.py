"""Reads Chen et al. (2020): `word<TAB>tag` lines, then `#Relations` with the opinion first."""

import re
from collections.abc import Iterator
from pathlib import Path

from more_itertools import split_when

from paote_allennlp.files.text_files import errors_at_line, numbered_lines
from paote_allennlp.records import Pair, Review, Tokens

_WORD = re.compile(r"([^\t]*)\t(O|[BI]-[TP])\s*")
_RELATION = re.compile(r"(-?\d+\s+){3}-?\d+\s*")


def recognises(line: str) -> bool:
    return bool(_WORD.fullmatch(line))


def read(path: Path) -> Iterator[Review]:
    for lines in split_when(numbered_lines(path), _ends_sentence):
        words, tags, pairs = [], [], []
        for number, line in lines:
            with errors_at_line(path, number, line):
                if word := _WORD.fullmatch(line):
                    words.append(word[1])
                    tags.append(word[2])
                elif _RELATION.fullmatch(line):
                    tokens, ends = Tokens(words), [int(end) for end in line.split()]
                    if -1 not in ends:
                        pairs.append(Pair(tokens.span(*ends[2:]), tokens.span(*ends[:2])))
                elif line.strip() != "#Relations":
                    raise ValueError(f"{line!r:.60} is neither a tagged word nor a relation")
        with errors_at_line(path, lines[-1][0]):
            if not any(line.strip() == "#Relations" for _, line in lines):
                raise ValueError("the sentence has no #Relations line")
            tokens = Tokens(words)
            aspects, opinions = (
                tokens.tagged([tag[0] if tag.endswith(kind) else "O" for tag in tags])
                for kind in "TP"
            )
        yield tokens.review(pairs, aspects, opinions)


def _ends_sentence(line: tuple[int, str], following: tuple[int, str]) -> bool:
    after_blank = following[0] > line[0] + 1
    return recognises(following[1]) and (after_blank or not recognises(line[1]))
