"""Decodes batches of a linear-chain CRF over BIO tags, and gives each term its probability.

Tag 0 is O. Tags 1 and 2 are B and I of the first kind of term, 3 and 4 of the second.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paote_allennlp.extraction.findings import Term
from paote_allennlp.records import Range, bio_ranges

Scores = NDArray[np.float64]
Mask = NDArray[np.bool_]


def tag_names(kinds: int) -> list[str]:
    return ["O", *(f"{prefix}-{kind}" for kind in range(kinds) for prefix in "BI")]


class Chain(NamedTuple):
    """A chain holds a CRF's transition scores, with minus infinity for those that BIO forbids."""

    start: Scores  # (tags,)
    transitions: Scores  # (from, to)
    end: Scores  # (tags,)

    def viterbi(self, emissions: Scores, mask: Mask) -> NDArray[np.int64]:
        """Returns the best tags (batch, words) for the emissions, with O at the padding."""
        batch, words, tags = emissions.shape
        best = self.start + emissions[:, 0]
        pointers = []
        for word in range(1, words):
            # (batch, from, to). Past its end, a row keeps its score and points at itself.
            steps, real = best[:, :, None] + self.transitions, mask[:, word, None]
            pointers.append(np.where(real, steps.argmax(1), np.arange(tags)))
            best = np.where(real, steps.max(1) + emissions[:, word], best)
        path = [(best + self.end).argmax(1)]
        for pointer in reversed(pointers):
            path.append(pointer[np.arange(batch), path[-1]])
        return np.stack(path[::-1], 1) * mask

    def terms(self, emissions: Scores, mask: Mask) -> list[list[list[Term]]]:
        """Returns the best path's terms, by row and then by kind.

        A term's score is the summed probability of all the paths that hold exactly that term.
        """
        before, after = self._forward_backward(emissions, mask)
        totals = np.logaddexp.reduce(before[:, 0] + after[:, 0], -1)

        def term(row: int, begin: int, words: Range) -> Term:
            (start, end), inside = words, begin + 1
            score, last = before[row, start, begin], begin
            for word in range(start + 1, end):
                score, last = (
                    score + self.transitions[last, inside] + emissions[row, word, inside],
                    inside,
                )
            if end < mask.shape[1] and mask[row, end]:
                onward = self.transitions[last] + emissions[row, end] + after[row, end]
                score += np.logaddexp.reduce(np.delete(onward, inside))
            else:
                score += self.end[last]
            return Term(words, min(1.0, float(np.exp(score - totals[row]))))

        return [
            [
                [term(row, begin, words) for words in bio_ranges(_letters(path, begin))]
                for begin in range(1, emissions.shape[2], 2)
            ]
            for row, path in enumerate(self.viterbi(emissions, mask).tolist())
        ]

    def _forward_backward(self, emissions: Scores, mask: Mask) -> tuple[Scores, Scores]:
        """Returns the log-sums (batch, words, tags) of the paths up to a tag, and after it."""
        before, after = np.empty_like(emissions), np.empty_like(emissions)
        before[:, 0], after[:, -1] = self.start + emissions[:, 0], self.end
        words = emissions.shape[1]
        for word in range(1, words):
            steps = before[:, word - 1, :, None] + self.transitions
            before[:, word] = np.logaddexp.reduce(steps, 1) + emissions[:, word]
        for word in range(words - 1, 0, -1):
            steps = self.transitions + (emissions[:, word] + after[:, word])[:, None]
            after[:, word - 1] = np.where(
                mask[:, word, None], np.logaddexp.reduce(steps, 2), self.end
            )
        return before, after


def _letters(path: list[int], begin: int) -> list[str]:
    return ["B" if tag == begin else "I" if tag == begin + 1 else "O" for tag in path]
