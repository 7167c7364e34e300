"""JSON documents, and the fields that options name in JSON."""

import json
import os
import tracemalloc

import pytest

from paote_allennlp.errors import DataError
from paote_allennlp.files.inputs.reading import to_the_end
from tests.files.reading import lines, opened, read, texts

LID, FAN = {"text": "Loose lid."}, {"text": "Quiet fan."}


def test_an_array_gives_what_lines_give(tmp_path):
    rows = [
        rb'{"text": "Cut \ud83d", "rating": NaN}',
        b'{"text": "caf\xe9"}',
        b'{"text": "Raw\ttab", "id": 123456789012345678901}',
    ]
    found = read(tmp_path / "in.json", b"[" + b",".join(rows) + b"]")
    assert found == read(tmp_path / "in.jsonl", b"\n".join(rows))
    assert found == [
        {"text": "Cut \ud83d", "rating": None},
        {"line": 2, "error": "the line is not UTF-8 text; save the file as UTF-8"},
        {"text": "Raw\ttab", "id": 123456789012345678901},
    ]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "documents",
    [
        [{"reviews": [LID, FAN]}],
        [{"comment": "Saved in May.", "reviews": [LID, FAN]}],
        [{"message": "ok", "result": {"tags": [{"name": "a"}], "items": [LID, FAN]}, "page": 1}],
        [{"reviews": [LID["text"], FAN["text"]]}],
        [{"reviews": [LID]}, {"reviews": [FAN]}, {"reviews": []}],
        [[LID], [FAN]],
        [LID, FAN],
    ],
)
def test_the_rows_are_found_wherever_they_are_listed(tmp_path, documents, indent):
    content = "\n".join(json.dumps(document, indent=indent) for document in documents)
    assert read(tmp_path / "in.json", content) == [LID, FAN]


def test_a_reviews_own_lists_are_not_rows(tmp_path):
    asked = {"aspects": [{"text": "lid", "start": 6, "end": 9}], **LID}
    assert read(tmp_path / "in.json", json.dumps(asked, indent=1)) == [asked]
    assert read(tmp_path / "in.json", lines({"replies": [FAN], **LID}, FAN)) == [LID, FAN]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("other", [{"answers": [FAN]}, FAN])
def test_two_places_for_the_reviews_are_refused(tmp_path, other, indent):
    content = json.dumps({"posts": [LID], **other}, indent=indent)
    with pytest.raises(DataError, match="could have its reviews in 'posts' or in"):
        list(to_the_end(tmp_path, opened(tmp_path / "in.json", content)))


def test_a_dotted_path(tmp_path):
    content = json.dumps({"hits": [{"doc": {"words": "Loose lid.", "by": {"n": 4}}}]})
    assert opened(tmp_path / "in.json", content).notes == [
        "no text was found (name it with --text-column)"
    ]
    columns = {"text": "doc.words", "rating": "doc.by.n"}
    assert read(tmp_path / "in.json", columns=columns, keep=["doc.by"]) == [
        {**LID, "rating": 4, "doc.by": {"n": 4}}
    ]


def test_an_array_that_breaks_off_says_so(tmp_path):
    first, last = read(tmp_path / "in.json", '[{"text": "Loose lid."}, {"text": oops}, {}]')
    assert first == LID
    assert last["error"].endswith(
        "not valid JSON before 'oops}, {}]': Expecting value; the rest of the file cannot be read"
    )


def test_values_that_straddle_the_pieces_of_a_long_line(tmp_path):
    rows = [{"id": 10**17 + n, "text": 'é\\"' * (n % 97) ** 2} for n in range(150)]
    assert read(tmp_path / "in.json", json.dumps({"reviews": rows})) == rows


@pytest.mark.parametrize("option", [{"columns": {"rating": "strs"}}, {"keep": ["strs"]}])
@pytest.mark.parametrize("count", [1, 150])
def test_a_misspelt_field_is_refused_at_once(tmp_path, option, count):
    with pytest.raises(DataError, match="no field named 'strs', among: 'text', 'stars'"):
        opened(tmp_path / "in.jsonl", lines(*[{**LID, "stars": 2}] * count), **option)


def test_a_field_may_first_turn_up_far_down(tmp_path):
    rows = [*[LID] * 150, {**FAN, "votes": 3}]
    assert read(tmp_path / "in.jsonl", lines(*rows), keep=["votes"]) == rows


@pytest.mark.parametrize("container", [None, "json"])
@pytest.mark.parametrize("piped", [LID, [LID], {"reviews": [LID]}])
def test_a_pipe_is_read_once(tmp_path, monkeypatch, container, piped):
    reader, writer = os.pipe()
    os.write(writer, json.dumps(piped, indent=container and 1).encode())
    os.close(writer)
    with open(reader) as pipe:
        monkeypatch.setattr("sys.stdin", pipe)
        assert texts(type(tmp_path)("-"), container=container) == [LID["text"]]


@pytest.mark.parametrize("name", ["in.csv", "in.jsonl", "in.json"])
def test_memory_is_flat_at_ten_times_the_size(tmp_path, name):
    def peak(count):
        rows = [{"text": "Loose lid. " * 300}] * count
        content = {
            "in.csv": "text\n" + "".join(f"{row['text']}\n" for row in rows),
            "in.jsonl": lines(*rows).decode(),
            "in.json": json.dumps({"reviews": rows}),
        }
        (tmp_path / name).write_text(content[name])
        tracemalloc.start()
        try:
            assert sum(1 for _ in opened(tmp_path / name)) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(8000) < 1.2 * peak(800)
