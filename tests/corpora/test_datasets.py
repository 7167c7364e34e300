import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from paote_allennlp.corpora import catalogue, datasets
from paote_allennlp.errors import DataError
from tests.helpers import labelled, write_rows

CONTENT = b"Good lid####[([1], [0], 'POS')]\n" * 10


def test_the_held_out_dev_split_is_fixed_and_apart(tmp_path):
    rows = [labelled(f"Sentence {number}").to_json() for number in range(50)]
    write_rows(tmp_path / "Train.JSONL", rows)
    train, dev = ({r.text for r in datasets.load(f"{tmp_path}:{s}")} for s in ("train", "dev"))
    assert (len(train), len(dev), len(train | dev)) == (45, 5, 50)
    write_rows(tmp_path / "Train.JSONL", rows[::-1])
    assert {review.text for review in datasets.load(f"{tmp_path}:dev")} == dev
    assert len(datasets.load(f"{tmp_path}:dev", dev_share=0.2)) == 10


def test_a_missing_or_doubled_split_is_named(tmp_path):
    with pytest.raises(DataError, match=r"fan2019/14lop is not there.*fan2019/14lap"):
        datasets.load("fan2019/14lop:train")
    with pytest.raises(DataError, match="has no test file"):
        datasets.load(str(tmp_path))
    for name in ("test.jsonl", "old_test.tsv"):
        (tmp_path / name).touch()
    with pytest.raises(DataError, match=r"several test files: old_test\.tsv, test\.jsonl"):
        datasets.load(str(tmp_path))


def test_the_starter_corpus():
    splits = [datasets.load(f"starter:{split}") for split in ("train", "dev", "test")]
    reviews = [review for split in splits for review in split]
    assert [len(split) for split in splits] == [1000, 130, 130]
    assert len({review.text for review in reviews}) == 1260
    assert sum(not review.pairs for review in reviews) == 420
    assert len({review.fields["product"] for review in reviews}) == 10


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A local source of aste_v2, which announces the whole file and sends `server.body`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.paths.append(self.path)
            self.send_response(200)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(self.server.body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths, server.body = [], CONTENT
        source = {
            "url": f"http://127.0.0.1:{server.server_port}/",
            "sha256": {"14lap/test_triplets.txt": hashlib.sha256(CONTENT).hexdigest()},
        }
        monkeypatch.setitem(catalogue.SOURCES, "aste_v2", source)
        monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / name)
        monkeypatch.delenv("PAOTE_DATA_DIR", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_download_is_cached(server):
    assert len(datasets.load("aste_v2/14lap")) == len(datasets.load("aste_v2/14lap:test")) == 10
    assert server.paths == ["/14lap/test_triplets.txt"]


@pytest.mark.parametrize(
    "body", [CONTENT[:64], CONTENT.replace(b"POS", b"NEG")], ids=["cut", "altered"]
)
def test_a_bad_download_leaves_nothing(server, tmp_path, body):
    server.body = body
    with pytest.raises(DataError, match="could not download"):
        datasets.load("aste_v2/14lap")
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
