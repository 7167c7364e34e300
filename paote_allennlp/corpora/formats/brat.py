"""Reads and writes brat's standoff format: a `.txt` and a `.ann` for each document."""

import json
import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from paote_allennlp.corpora.formats import markup
from paote_allennlp.files.json_text import expecting, loads
from paote_allennlp.files.text_files import check_line, errors_at_line, numbered_lines
from paote_allennlp.records import Review

logger = logging.getLogger(__name__)

_FIELDS = "reviews.json"
"""In this file we list the documents that are one review each, with their fields."""


def recognises(line: str) -> bool:
    return bool(re.match(r"T\d+\t\S+ \d+ \d+", line))


def read(path: Path) -> Iterator[Review]:
    """Reads one `.ann` file, or a folder of them. Each line of a document is a review."""
    folder = path if path.is_dir() else path.parent
    listed = loads((folder / _FIELDS).read_text()) if (folder / _FIELDS).exists() else {}
    for file in sorted(path.glob("*.ann")) if path.is_dir() else [path]:
        document = _document(file)
        if file.stem in listed:
            yield replace(document, fields=listed[file.stem])
        elif document.aspects or document.opinions or document.pairs:
            yield from _lines(document, file.stem)
        else:
            logger.warning("%s is empty, so its text is taken to be unlabelled", file)


def _document(file: Path) -> Review:
    text = file.with_suffix(".txt").read_bytes().decode(errors="surrogateescape")
    with errors_at_line(file.with_suffix(".txt"), 1):
        check_line(text)
    # Some versions count a Windows line ending as one character.
    places = range(len(text) + 1)
    readings = places, [i for i in places if text[i - 1 : i + 1] != "\r\n"]
    marks, arrows = {}, []
    for number, line in numbered_lines(file):
        with errors_at_line(file, number, line), expecting("", "a brat annotation"):
            key, body, *stored = line.split("\t", 2)
            label, _, rest = body.partition(" ")
            label = re.sub("_u([0-9a-f]{6})", lambda match: chr(int(match[1], 16)), label)
            if key.startswith("T"):
                # A discontinuous term becomes one span, from its first part to its last.
                ends = sorted(map(int, re.split("[ ;]", rest)))
                marks[key] = markup.checked_mark(text, ends, label, stored[0], readings)
            elif key.startswith("R"):
                source, target = (part.partition(":")[2] for part in rest.split())
                arrows.append(markup.Arrow(source, target, label))
            elif key.startswith("A") and (target := rest.split()[0]) in marks:
                value = rest.split()[1:] or [label]
                if marks[target].label.lower() == "opinion" and markup.is_polarity(value[0]):
                    marks[target] = marks[target]._replace(label=value[0])
    with expecting(str(file), "a brat annotation"):
        return markup.from_markup(Review(text), marks, arrows)


def _lines(document: Review, name: str) -> Iterator[Review]:
    """Splits a document into its lines, but keeps together those that a term or a pair joins."""
    groups = [[term] for term in (*(document.aspects or ()), *(document.opinions or ()))]
    groups += [pair.stated for pair in document.pairs or ()]
    if not all(groups):
        yield replace(document, fields={"id": name})
        return
    joined = {i for spans in groups for i in range(min(spans).start, max(s.end for s in spans))}
    cuts = [
        match.start() for match in re.finditer("\n", document.text) if match.start() not in joined
    ]
    for number, (start, end) in enumerate(pairwise([0, *cuts, len(document.text)]), start=1):
        if line := document.text[start:end].strip():
            start = document.text.index(line, start)
            yield replace(
                document.excerpt(start, start + len(line)), fields={"id": f"{name}-{number}"}
            )


def files(reviews: Sequence[Review]) -> dict[str, str]:
    marked = [markup.marked_up(review) for review in reviews]
    marks, arrows = markup.labels_in(marked)
    config = [
        *("[entities]", *map(_type, marks), "[relations]"),
        *(f"{_type(label)} Arg1:opinion, Arg2:aspect" for label in arrows),
        "<OVERLAP> Arg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>",
        *("[events]", "[attributes]\n"),
    ]
    names = [f"{number:06}" for number in range(1, len(reviews) + 1)]
    written = {
        "annotation.conf": "\n".join(config),
        _FIELDS: json.dumps({name: r.fields for name, r in zip(names, reviews, strict=True)}),
    }
    for name, review, both in zip(names, reviews, marked, strict=True):
        written |= {
            f"{name}.txt": review.text,
            f"{name}.ann": "".join(_standoff(review.text, *both)),
        }
    return written


def _standoff(text: str, marks: list[markup.Mark], arrows: list[markup.Arrow]) -> Iterator[str]:
    for number, (start, end, label) in enumerate(marks, start=1):
        # A mark cannot hold a line break or a tab, so it is cut into fragments there.
        parts = [*re.compile(r"\S(?:[\S ]*\S)?").finditer(text, start, end)]
        places = ";".join(f"{part.start()} {part.end()}" for part in parts)
        yield f"T{number}\t{_type(label)} {places}\t{' '.join(part[0] for part in parts)}\n"
    for number, (source, target, label) in enumerate(arrows, start=1):
        yield f"R{number}\t{_type(label)} Arg1:T{source + 1} Arg2:T{target + 1}\n"


def _type(label: str) -> str:
    """Escapes a label, since brat's types hold only letters, digits, hyphens and underscores."""
    return re.sub(r"[^A-Za-z0-9_-]|_(?=u[0-9a-f]{6})", lambda m: f"_u{ord(m[0]):06x}", label)
