"""Reads Label Studio's full JSON export, and writes tasks with predictions for it to import."""

import json
import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

from paote_allennlp.corpora.formats import markup
from paote_allennlp.files.json_text import expecting, load_array
from paote_allennlp.files.rows import parse_input
from paote_allennlp.records import Review

logger = logging.getLogger(__name__)


def recognises(line: str) -> bool:
    return bool(re.match(r"\s*\[\s*(\{|\]|$)", line))


def read(path: Path) -> Iterator[Review]:
    """Of several annotations, the ground truth counts, or else the last. Predictions never do."""
    unlabelled = 0
    for number, task in enumerate(load_array(path), start=1):
        with expecting(f"{path}, task {number}", "a Label Studio task"):
            if "data" not in task:
                raise ValueError(
                    "there is no `data`. Export from Label Studio as JSON, since JSON-MIN drops "
                    "the relations. Records of our own go one to a line, not in an array"
                )
            done = [a for a in task.get("annotations", ()) if not a.get("was_cancelled")]
            unlabelled += not done
            if done:
                chosen = next((a for a in done if a.get("ground_truth")), done[-1])
                yield _review(parse_input(task["data"]), chosen["result"])
    if unlabelled:
        logger.warning("%s: %d tasks have no annotation, and are left out", path, unlabelled)


def _review(review: Review, results: list[dict[str, Any]]) -> Review:
    readings = [markup.offsets(review.text, unit) for unit in markup.UNITS[:2]]
    marks, arrows = {}, []
    for result in results:
        if result["type"] == "relation":
            labels = result.get("labels") or [""]
            arrows += [markup.Arrow(result["from_id"], result["to_id"], name) for name in labels]
        elif result["type"] == "labels":
            value = result["value"]
            if len(value["labels"]) != 1:
                raise ValueError(f"a region needs one label, but has {value['labels']}")
            mark = markup.Mark(int(value["start"]), int(value["end"]), value["labels"][0])
            if "text" in value:
                mark = markup.checked_mark(
                    review.text, mark[:2], mark.label, value["text"], readings
                )
            marks[result["id"]] = mark
    return markup.from_markup(review, marks, arrows)


def files(reviews: Sequence[Review]) -> dict[str, str]:
    marked = [markup.marked_up(review) for review in reviews]
    tasks = [_task(review, *both) for review, both in zip(reviews, marked, strict=True)]
    marks, arrows = markup.labels_in(marked)
    config = [
        "<View>",
        '<Labels name="terms" toName="text">',
        *(f"  <Label value={quoteattr(label)}/>" for label in marks),
        "</Labels>",
        "<Relations>",
        *(f"  <Relation value={quoteattr(label)}/>" for label in arrows),
        "</Relations>",
        '<Text name="text" value="$text"/>',
        "</View>\n",
    ]
    return {"tasks.json": json.dumps(tasks), "config.xml": "\n".join(config)}


def _task(review: Review, marks: list[markup.Mark], arrows: list[markup.Arrow]) -> dict[str, Any]:
    regions = [
        {
            "id": f"m{number}",
            "type": "labels",
            "from_name": "terms",
            "to_name": "text",
            "value": {
                "start": start,
                "end": end,
                "text": review.text[start:end],
                "labels": [label],
            },
        }
        for number, (start, end, label) in enumerate(marks)
    ]
    relations = [
        {
            "type": "relation",
            "from_id": f"m{a}",
            "to_id": f"m{b}",
            "direction": "right",
            "labels": [label],
        }
        for a, b, label in arrows
    ]
    prediction = {"model_version": "paote", "result": regions + relations}
    return {"data": {"text": review.text, **review.fields}, "predictions": [prediction]}
