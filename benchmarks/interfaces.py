"""Times each way to use the ready model, on one review, on a file, and on a tenth of the file."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path

from more_itertools import chunked, distribute

from benchmarks.speed import timed
from paote_allennlp.corpora.formats import jsonl
from paote_allennlp.files.inputs import read_whole
from paote_allennlp.records import Review

_PORT, _CLIENTS, _REPORT_ROWS = 8765, 32, 100_000
_TEXTS = "import json, sys; texts = (json.loads(line)['text'] for line in open(sys.argv[1]));"
_PYTHON = _TEXTS + "from paote_allennlp import Extractor; Extractor.load().extract(texts)"
_SPACY = (
    _TEXTS
    + "import spacy; n = spacy.blank('en'); n.add_pipe('paote'); sum(1 for _ in n.pipe(texts))"
)


def interfaces(texts: Sequence[str], scratch: Path) -> Iterator[tuple[str, float, float]]:
    source, pairs = _written(texts, scratch), scratch / "pairs.jsonl"
    yield "extract", *timed("paote", "extract", source, "-o", pairs)
    yield "extract to CSV", *timed("paote", "extract", source, "-o", scratch / "pairs.csv")
    yield "Python", *timed("python", "-c", _PYTHON, source)
    yield "spaCy", *timed("python", "-c", _SPACY, source)
    yield "server, once started", served(texts), 0.0
    yield "report", *timed("paote", "report", pairs, "-o", scratch / "report.html")
    yield "check", *timed("paote", "check", pairs, strict=False)
    yield "score", *timed("paote", "score", pairs, pairs)
    yield "convert", *timed("paote", "convert", pairs, "-o", scratch / "labels.jsonl")


def served(texts: Sequence[str]) -> float:
    """The seconds that many clients take, each sending one review at a time."""

    def client(share: Iterator[str]) -> None:
        connection = HTTPConnection("127.0.0.1", _PORT)
        for text in share:
            body = json.dumps({"texts": [text]})
            connection.request("POST", "/extract", body, {"Content-Type": "application/json"})
            if json.load(connection.getresponse())["reviews"][0]["text"] != text:
                sys.exit("an answer went to the wrong client")

    command = [sys.executable, "-m", "paote_allennlp", "serve", "--port", str(_PORT)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            if not any("running on" in line for line in server.stderr or ()):
                sys.exit("the server did not start")
            start = time.perf_counter()
            with ThreadPoolExecutor(_CLIENTS) as clients:
                list(clients.map(client, distribute(_CLIENTS, texts)))
            return time.perf_counter() - start
        finally:
            server.terminate()


def shapes(texts: Sequence[str]) -> dict[str, Sequence[str]]:
    """The same number of words, cut up in awkward ways."""
    words = " ".join(texts).split()
    bare = ["".join(filter(str.isalnum, word)) for word in words]
    return {
        "as they are": texts,
        "three words each": [*map(" ".join, chunked(words, 3))],
        "20,000 words each": [*map(" ".join, chunked(words, 20_000))],
        "800 words without punctuation": [*map(" ".join, chunked(bare, 800))],
        "many aspects": [", ".join(f"great {w}" for w in row) for row in chunked(bare[::2], 30)],
    }


def _written(texts: Sequence[str], scratch: Path) -> Path:
    jsonl.write(path := scratch / "in.jsonl", map(Review, texts))
    return path


def main(source: Path, scratch: Path) -> None:
    def show(case: str, seconds: float, memory: float, base: float) -> None:
        print(f"{case}: {seconds:.1f} s, {base / seconds:.2f}x, {memory:.2f} GB", flush=True)

    base, _ = timed("allennlp", "train", "--help")
    show("--text, against --help", *timed("paote", "extract", "--text", "Crisp screen."), base)
    texts = [review.text for review in read_whole(source)]
    for sample in (texts[:1], texts[::10], texts):
        rows = [*interfaces(sample, scratch)]
        for name, seconds, memory in rows:
            show(f"{len(sample):,} reviews, {name}", seconds, memory, base=rows[0][1])

    pairs, many, page = (scratch / name for name in ("pairs.jsonl", "many.jsonl", "many.html"))
    with pairs.open("rb") as lines, many.open("wb") as file:
        file.writelines(islice(cycle(lines), _REPORT_ROWS))
    show(f"report of {_REPORT_ROWS:,}", *timed("paote", "report", many, "-o", page), rows[0][1])
    print(f"Its page has {page.stat().st_size / 1e6:.1f} MB.")

    runs = {
        name: timed("paote", "extract", _written(expecting, scratch), "-o", pairs)
        for name, expecting in shapes(texts[::10]).items()
    }
    for name, run in runs.items():
        show(name, *run, base=runs["as they are"][0])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path)
    with tempfile.TemporaryDirectory() as temporary:
        main(parser.parse_args().reviews, Path(temporary))
