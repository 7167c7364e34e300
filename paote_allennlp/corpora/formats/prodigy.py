"""Reads Prodigy's JSONL, from its spans and relations interfaces."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from paote_allennlp.corpora.formats import markup
from paote_allennlp.files.json_text import expecting, keys_of, loads
from paote_allennlp.files.rows import parse_input
from paote_allennlp.files.text_files import errors_at_line, numbered_lines
from paote_allennlp.records import Review

logger = logging.getLogger(__name__)


def recognises(line: str) -> bool:
    keys = keys_of(line)
    return "answer" in keys and "pairs" not in keys


def read(path: Path) -> Iterator[Review]:
    declined = 0
    for number, line in numbered_lines(path):
        with errors_at_line(path, number, line), expecting("", "a Prodigy task"):
            task = loads(line)
            match task["answer"].strip().lower():
                case "accept":
                    yield _review(task)
                case "reject" | "ignore":
                    declined += 1
                case other:
                    raise ValueError(f"the answer {other!r:.40} is not accept, reject or ignore")
    if declined:
        logger.warning("%s: %d tasks were rejected or ignored, and are left out", path, declined)


def _review(task: dict[str, Any]) -> Review:
    spans = task.get("spans", ())
    marks = {
        i: markup.Mark(int(s["start"]), int(s["end"]), s["label"]) for i, s in enumerate(spans)
    }

    def key(relation: dict[str, Any], end: str) -> int | None:
        """`head` and `child` are a span's last token. Newer exports give the span too."""
        wanted = relation.get(f"{end}_span") or {"token_end": relation[end]}
        names = wanted.keys() & {"start", "end", "token_end", "label"}
        return next(
            (i for i, s in enumerate(spans) if all(s.get(n) == wanted[n] for n in names)), None
        )

    arrows = [
        markup.Arrow(key(r, "head"), key(r, "child"), r["label"]) for r in task.get("relations", ())
    ]
    return markup.from_markup(
        parse_input({**task.get("meta", {}), "text": task["text"]}), marks, arrows
    )
