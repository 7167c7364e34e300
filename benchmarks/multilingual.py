"""Times the ready models on other languages: `python -m benchmarks.multilingual REVIEWS ENGLISH`.

Words are no measure for Chinese or Japanese, so both sides count word pieces. The bare pass reads
the English file, since its tokenizer knows no other language.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.speed import BERT, bare_words_a_second, timed
from paote_allennlp import Extractor
from paote_allennlp.files.inputs import read_whole


def main(reviews: Path, english: Path, scratch: Path) -> None:
    seconds, memory = timed("paote", "extract", reviews, "-o", scratch / "pairs.jsonl")
    splits = map(Extractor.load().split, read_whole(reviews))
    ours = sum(window.pieces for split in splits for window in split.windows) / seconds

    from transformers import AutoTokenizer  # Only now, or it would count as the command's memory.

    texts, tokenizer = [*read_whole(english)], AutoTokenizer.from_pretrained(BERT)
    pieces = sum(len(tokenizer.tokenize(review.text)) for review in texts)
    pieces_of_a_word = pieces / sum(len(review.text.split()) for review in texts)
    bare = pieces_of_a_word * bare_words_a_second(texts, BERT, batch_size=32, train=False)
    print(f"{ours:,.0f} pieces/s, bare {bare:,.0f}, {ours / bare:.1f}x, {memory:.2f} GB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path)
    parser.add_argument("english", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        main(args.reviews, args.english, Path(temporary))
