"""Prints the pairs of the records that are piped in."""

import json
import sys

for row in map(json.loads, sys.stdin.buffer):
    if "error" in row:
        print(f"\nline {row['line']}: {row['error']}")
        continue
    print(f"\n{row['text']}")
    for pair in row["pairs"]:
        sides = (pair[side]["text"] if pair[side] else "-" for side in ("aspect", "opinion"))
        terms = f"({', '.join(sides)})"
        polarity = "request" if pair.get("request") else pair.get("polarity", "")
        print(f"    {terms:36}{polarity:10}{pair.get('category', ''):14}{pair['score']:.2f}")
    if not row["pairs"]:
        print("    no pair")
