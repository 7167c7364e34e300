import json
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.helpers import labelled, paote, write_rows


def review(text, *triplets, score=0.95, request=False, **fields):
    """Builds an extracted record from (aspect, opinion, polarity), each perhaps with a category."""
    plain = labelled(text, *(triplet[:2] for triplet in triplets))
    pairs = tuple(
        replace(pair, polarity=polarity, category=(*rest, None)[0], score=score, request=request)
        for pair, (_, _, polarity, *rest) in zip(plain.pairs, triplets, strict=True)
    )
    return replace(plain, pairs=pairs, fields=fields).to_json()


def said(*pairs, **fields):
    """Builds a record whose text is just its pairs, each (aspect, opinion, polarity, category)."""
    text = " ".join(f"{aspect or 'It'} {opinion}." for aspect, opinion, *_ in pairs)
    return review(text or "It came in a box.", *pairs, **fields)


def fault(aspect, opinion, category=None):
    return aspect, opinion, "negative", category


def numbered(rows):
    return [row | {"id": number} for number, row in enumerate(rows, 1)]


def report_of(rows, *options):
    """Gives the JSON report on these records."""
    with TemporaryDirectory() as folder:
        return report_on(write_rows(Path(folder, "in.jsonl"), rows), *options)


def report_on(*arguments):
    """Runs `paote report`, and gives its JSON."""
    with TemporaryDirectory() as folder:
        paote("report", *arguments, "-o", output := Path(folder, "report.json"))
        return json.loads(output.read_text())
