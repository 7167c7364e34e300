import json
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paote_allennlp import pair_rows
from paote_allennlp.corpora import datasets
from paote_allennlp.errors import DataError
from paote_allennlp.records import POLARITIES, Pair, Review, Span, distinct
from tests.helpers import labelled, paote, read_rows, write_rows

TEXT = "👍🏽 Solid  hinge"
WORDS = st.sampled_from(["a", "lid", "👍🏽", "e\u0301", "👨‍👩‍👧", "<b>", "\\n", '"', "𝐀"])


@st.composite
def reviews(draw):
    words = draw(st.lists(WORDS, min_size=1, max_size=6))
    text, places = "", []
    for word in words:
        text += draw(st.sampled_from(["", " ", "  ", "\r\n", "\n", "\t"]))
        places.append((len(text), len(text := text + word)))
    runs = st.lists(st.sampled_from(places), min_size=2, max_size=2).map(sorted)
    spans = runs.map(lambda ends: Span.of(text, ends[0][0], ends[1][1]))
    categories = st.sampled_from([None, "FOOD#QUALITY", "a b-c", "_u000041"])
    sides = st.none() | spans
    pairs = st.builds(
        Pair, sides, sides, st.sampled_from([None, *POLARITIES]), categories, request=st.booleans()
    )
    linked = tuple(draw(st.lists(pairs, min_size=1, max_size=4, unique=True)))
    aspects = distinct([*draw(st.lists(spans, max_size=2)), *(p.aspect for p in linked)])
    opinions = distinct([*draw(st.lists(spans, max_size=2)), *(p.opinion for p in linked)])
    return Review(text, aspects, opinions, linked, fields={"id": "r1", "rating": 4})


@pytest.mark.parametrize("tool", ["label_studio", "doccano", "brat"])
@given(st.lists(reviews(), min_size=1, max_size=2))
def test_to_a_tool_and_back_loses_nothing(tool, sent):
    sent = [*sent, labelled("No opinion.")]
    with tempfile.TemporaryDirectory() as scratch:
        source = write_rows(Path(scratch, "in.jsonl"), [review.to_json() for review in sent])
        paote("convert", source, "--to", tool, "-o", folder := Path(scratch, "out"))
        export = (
            folder / {"label_studio": "tasks.json", "doccano": "doccano.jsonl", "brat": ""}[tool]
        )
        if tool == "label_studio":
            export.write_text(export.read_text().replace('"predictions"', '"annotations"'))
        back = datasets.load(str(export))
    assert [replace(r, pairs={*r.pairs}) for r in back] == [
        replace(r, pairs={*r.pairs}) for r in sent
    ]


def triplets(path, content=None):
    if content is not None:
        path.write_bytes(content.encode())
    return [
        [(p.aspect and p.aspect.text, p.opinion.text, p.polarity) for p in review.pairs]
        for review in datasets.load(str(path))
    ]


SOLID = [[("hinge", "Solid", "positive")]]


@pytest.mark.parametrize("shift", [0, 2], ids=["code points", "utf-16"])
def test_label_studio(tmp_path, shift):
    def region(name, start, end, text, label):
        value = {"start": start + shift, "end": end + shift, "text": text, "labels": [label]}
        return {"id": name, "type": "labels", "value": value}

    result = [
        {"type": "relation", "from_id": "a", "to_id": "o", "direction": "right"},
        region("a", 10, 15, "hinge", "Aspect"),
        region("o", 3, 10, "Solid ", "POSITIVE"),
        {"type": "choices", "value": {"choices": ["x"]}},
    ]
    annotations = [{"result": result}, {"result": [], "was_cancelled": True}]
    tasks = [{"data": {"review": TEXT}, "annotations": annotations}, {"data": {"text": "x"}}]
    assert triplets(tmp_path / "a.json", json.dumps(tasks, indent=2)) == SOLID
    with pytest.raises(DataError, match="task 1: 'hinge' is not at"):
        triplets(tmp_path / "a.json", json.dumps(tasks).replace("  hinge", "  lever"))
    with pytest.raises(DataError, match="JSON-MIN drops the relations"):
        triplets(tmp_path / "min.json", json.dumps([{"text": TEXT, "label": []}]))


@pytest.mark.parametrize("shift", [0, 2, -1], ids=["code points", "utf-16", "graphemes"])
def test_doccano(tmp_path, shift):
    entities = [
        {"id": i, "label": label, "start_offset": start + shift, "end_offset": start + 5 + shift}
        for i, (label, start) in enumerate([("aspect", 10), ("opinion", 3)])
    ]
    row = {
        "text": TEXT,
        "entities": entities,
        "relations": [{"from_id": 0, "to_id": 1, "type": "POS"}],
    }
    assert triplets(tmp_path / "a.jsonl", json.dumps(row)) == SOLID
    with pytest.raises(DataError, match="line 1: the label 'brand' is none of"):
        triplets(tmp_path / "a.jsonl", json.dumps(row).replace("aspect", "brand"))
    with pytest.raises(DataError, match="must join an aspect and an opinion, but has 'hinge' and"):
        triplets(tmp_path / "a.jsonl", json.dumps(row).replace("opinion", "aspect"))


def test_prodigy(tmp_path):
    spans = [
        {"start": 3, "end": 8, "token_start": 1, "token_end": 1, "label": "OPINION"},
        {"start": 10, "end": 15, "token_start": 2, "token_end": 3, "label": "ASPECT"},
    ]
    task = {
        "text": TEXT,
        "spans": spans,
        "relations": [{"head": 1, "child": 3, "label": "POSITIVE"}],
    }
    rows = [task | {"answer": answer} for answer in ("reject", "accept", "ignore")]
    assert triplets(write_rows(tmp_path / "a.jsonl", rows)) == SOLID


@pytest.mark.parametrize("ending", [2, 1], ids=["CRLF is two", "CRLF is one"])
def test_brat_with_many_reviews_in_a_file(tmp_path, ending):
    (tmp_path / "a.txt").write_bytes(b"It came.\r\nLid not at all good.\r\n")
    at = 8 + ending
    (tmp_path / "a.ann").write_text(
        f"T1\tAspect {at} {at + 3}\tLid\nT2\tOpinion {at + 4} {at + 7};{at + 15} {at + 19}"
        "\tnot good\nR1\tabout Arg1:T2 Arg2:T1\t\n"
        "A1\tPolarity T2 Negative\n#1\tAnnotatorNotes T1\thm\n"
    )
    assert triplets(tmp_path) == [[], [("Lid", "not at all good", "negative")]]


def test_a_spreadsheet_marks_requests_and_our_own_csv_keeps_them(tmp_path):
    rows = "text,aspect,opinion,request\nAdd a lid,lid,Add,Yes\nGood lid,lid,Good,\n"
    (path := tmp_path / "a.csv").write_text(rows)
    reviews = datasets.load(str(path))
    assert [row["request"] for row in pair_rows(reviews)] == [True, False]
    path.write_text(rows.replace("Yes", "maybe"))
    with pytest.raises(DataError, match="line 2: the request 'maybe' is neither true nor false"):
        datasets.load(str(path))


def test_a_spreadsheet(tmp_path):
    content = (
        "Labels\nText;Aspect;Opinion;Polarity;Aspect occurrence\n"
        "Good lid, loose lid;LID;loose;NEG;2\nGood lid,\u00a0loose lid;lid;good;Positive;1\n"
        "Broke;;broke;;\n;;broke;;\nIt came;;;;\n"
    )
    assert triplets(tmp_path / "a.csv", content) == [
        [("lid", "loose", "negative"), ("lid", "Good", "positive")],
        [(None, "Broke", None)],
        [],
    ]
    assert [pair.aspect.start for pair in datasets.load(str(tmp_path / "a.csv"))[0].pairs] == [
        16,
        5,
    ]
    with pytest.raises(DataError, match="line 3: the aspect 'LID' occurs 2 times; say which"):
        triplets(tmp_path / "a.csv", content.replace(";2", ";"))


def test_the_least_sure_reviews_come_first(tmp_path):
    rows = [labelled(f"Good lid {n}", ("lid", "Good")).to_json() for n in (1, 2, 2, 3)]
    for row, score in zip(rows, (0.9, 0.5, 0.5, 0.7), strict=True):
        row["pairs"][0]["score"] = score
    source = write_rows(tmp_path / "in.jsonl", rows)
    paote("convert", source, "--least-sure", 2, "-o", tmp_path / "out.jsonl")
    assert read_rows(tmp_path / "out.jsonl") == [rows[1], rows[3]]


def test_doccano_gets_the_same_keys_in_every_row_and_no_null(tmp_path):
    rows = [
        {"id": "a", "text": "Fine.", "rating": 4, "pairs": []},
        {"id": "b", "text": "Odd.", "rating": None, "product": "Kettle", "pairs": []},
        {"text": "Muy bien.", "skipped": "it looks like es", "pairs": []},
    ]
    source = write_rows(tmp_path / "in.jsonl", rows)
    paote("convert", source, "--to", "doccano", "-o", tmp_path / "out")
    written = [*map(json.loads, (tmp_path / "out/doccano.jsonl").read_text().splitlines())]
    assert [
        [row[key] for key in ("review_id", "rating", "product", "skipped")] for row in written
    ] == [
        ["a", 4, "", ""],
        ["b", "", "Kettle", ""],
        ["", "", "", "it looks like es"],
    ]
    assert len({tuple(row) for row in written}) == 1
    assert [review.fields for review in datasets.load(str(tmp_path / "out/doccano.jsonl"))] == [
        {"id": "a", "rating": 4},
        {"id": "b", "product": "Kettle"},
        {},
    ]


def doccano_row(number, text, polarity=None):
    """Marks a text of two words, an opinion and its aspect, if it is given a polarity."""
    space = text.index(" ")
    entities = [
        {"id": 1, "label": "opinion", "start_offset": 0, "end_offset": space},
        {"id": 2, "label": "aspect", "start_offset": space + 1, "end_offset": len(text)},
    ]
    relations = [{"from_id": 1, "to_id": 2, "type": polarity}]
    labels = {"entities": entities, "relations": relations}
    return {"id": number, "text": text} | {k: v if polarity else [] for k, v in labels.items()}


def zipped(folder, **files):
    with zipfile.ZipFile(folder / "export.zip", "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, rows in files.items():
            bundle.writestr(f"{name}.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    return folder / "export.zip"


def test_doccanos_zip_is_read_and_its_annotators_are_joined(tmp_path):
    lid, fan = doccano_row(1, "Tight lid", "positive"), doccano_row(2, "Loud fan", "negative")
    blank = [doccano_row(1, "Tight lid"), doccano_row(2, "Loud fan"), doccano_row(3, "It came")]
    wanted = [[("lid", "Tight", "positive")], [("fan", "Loud", "negative")], []]
    assert triplets(zipped(tmp_path, all=[lid, fan, blank[2]])) == wanted
    team = {"admin": blank, "ana": [lid, *blank[1:]], "bo": [lid, fan], "cy": blank, "new": []}
    assert triplets(zipped(tmp_path, **team)) == wanted
    with pytest.raises(DataError, match=r"ana\.jsonl and bo\.jsonl label 'Tight lid' differently"):
        triplets(zipped(tmp_path, ana=[lid], bo=[doccano_row(1, "Tight lid", "negative")]))


def test_a_fault_in_doccanos_zip_is_located(tmp_path):
    with pytest.raises(DataError, match=r"export\.zip.all\.jsonl, line 2"):
        triplets(zipped(tmp_path, all=[doccano_row(1, "Tight lid"), {"text": "No marks"}]))
    with pytest.raises(DataError, match="holds no JSONL rows from doccano"):
        triplets(zipped(tmp_path))
    with pytest.raises(DataError, match=r"cut\.zip cannot be unzipped"):
        triplets(tmp_path / "cut.zip", "PK")
