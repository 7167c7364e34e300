import json
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.helpers import labelled, paote


def review(text, *triplets, score=0.95, request=False, **fields):
    """Builds an extracted record from (aspect, opinion, polarity) triplets."""
    plain = labelled(text, *(triplet[:2] for triplet in triplets))
    pairs = tuple(
        replace(pair, polarity=polarity, score=score, request=request)
        for pair, (*_, polarity) in zip(plain.pairs, triplets, strict=True)
    )
    return replace(plain, pairs=pairs, fields=fields).to_json()


def report_on(*arguments):
    """Runs `paote report`, and gives its JSON."""
    with TemporaryDirectory() as folder:
        paote("report", *arguments, "-o", output := Path(folder, "report.json"))
        return json.loads(output.read_text())
