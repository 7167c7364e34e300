"""Prints the pairs in a file from `allennlp predict`: `python examples/show_pairs.py OUT.jsonl`."""

import json
import sys

with open(sys.argv[1], encoding="utf-8") as file:
    for row in map(json.loads, file):
        if "error" in row:
            print(f"\nline {row['line']}: {row['error']}")
            continue
        print(f"\n{row['text']}")
        for pair in row["pairs"]:
            sides = (pair[side]["text"] if pair[side] else "-" for side in ("aspect", "opinion"))
            terms = f"({', '.join(sides)})"
            print(f"    {terms:28}{pair.get('polarity', ''):10}{pair['score']:.2f}")
        if not row["pairs"]:
            print("    no pair")
