"""The labelled formats. Each module has `recognises(line)` and `read(path)`."""

from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from paote_allennlp.corpora.formats import (
    acos,
    asqp_pt,
    aste,
    brat,
    chen,
    dmaste,
    doccano,
    fan,
    jsonl,
    label_studio,
    memd,
    opener,
    prodigy,
    spreadsheet,
    string_quads,
    wang,
)
from paote_allennlp.errors import DataError
from paote_allennlp.files.json_text import keys_of
from paote_allennlp.files.text_files import errors_at_line, numbered_lines
from paote_allennlp.records import Review

FORMATS = {
    "doccano": doccano,
    "prodigy": prodigy,
    "jsonl": jsonl,
    "opener": opener,
    "memd": memd,
    "asqp_pt": asqp_pt,
    "label_studio": label_studio,
    "brat": brat,
    "spreadsheet": spreadsheet,
    "fan": fan,
    "string_quads": string_quads,
    "dmaste": dmaste,
    "aste": aste,
    "acos": acos,
    "chen": chen,
    "wang": wang,
}
_BY_ENDING = {".ann": "brat", ".xlsx": "spreadsheet", ".zip": "doccano"}
_LINES_TO_RECOGNISE = 10  # A title may stand above the header.


def read_labelled(path: Path, file_format: str | None = None) -> list[Review]:
    """Reads the reviews of one file. Without a format, the file's first lines decide."""
    reviews = list(FORMATS[file_format or _format_of(path)].read(path))
    # A file with terms but not one pair has no pair labels, even if it writes `"pairs": []`.
    if not any(r.pairs for r in reviews) and any(r.aspects or r.opinions for r in reviews):
        # The same goes for a kind of term that such a file never marks.
        unmarked = [k for k in ("aspects", "opinions") if not any(getattr(r, k) for r in reviews)]
        unlabelled: dict[str, Any] = dict.fromkeys(["pairs", *unmarked])
        return [r if r.pairs is None else replace(r, **unlabelled) for r in reviews]
    return reviews


def _format_of(path: Path) -> str:
    if path.is_dir():
        return "brat" if any(path.glob("*.ann")) else "wang"
    if path.suffix.lower() in _BY_ENDING:
        return _BY_ENDING[path.suffix.lower()]
    lines = list(islice(numbered_lines(path), _LINES_TO_RECOGNISE))
    if not lines:
        raise DataError(f"{path} is empty")
    if any(asqp_pt.recognises(line) for _, line in lines):  # Its first line is only a brace.
        return "asqp_pt"
    # All of these are arrays, whose first line may be only the bracket.
    if label_studio.recognises(lines[0][1]):
        fitting = (
            n for n in ("opener", "memd") for _, line in lines if FORMATS[n].recognises(line)
        )
        has_records = any("pairs" in keys_of(line.removesuffix(",")) for _, line in lines)
        return "jsonl" if has_records else next(fitting, "label_studio")
    for _, line in lines:
        # A sentence without labels is the same in ASTE and in string quads.
        if line.rstrip().endswith("####[]"):
            line = next((row for _, row in numbered_lines(path) if "####[]" not in row), line)
        for name, module in FORMATS.items():
            if module.recognises(line):
                return name
    with errors_at_line(path, *lines[0]):
        raise ValueError(f"{lines[0][1]!r:.60} begins no known format: {', '.join(FORMATS)}")
