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
            print(f"    ({pair['aspect']['text']}, {pair['opinion']['text']})  {pair['score']:.2f}")
        if not row["pairs"]:
            print("    no pair")
