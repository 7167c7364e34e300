"""Times each way to use the ready model, on one review, on a file, and on a tenth of the file."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

import openpyxl
import polars
from more_itertools import chunked, distribute
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from benchmarks.speed import timed
from paote_allennlp.corpora.formats import jsonl
from paote_allennlp.files.inputs import read_whole
from paote_allennlp.files.rows import MAX_TEXT_LENGTH
from paote_allennlp.records import Review
from paote_allennlp.server.schema import MAX_TEXTS

_PORT, _CLIENTS = 8765, 32
_PAUSE_SECONDS = 0.05
_THEMES = '[themes]\nPower = ["battery", "charger"]\nPeople = ["staff", "waiter"]'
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
    for ending in ("csv", "xlsx", "parquet", "json"):
        table = _as_table(texts, scratch / f"in.{ending}")
        yield f"extract from {ending}", *timed("paote", "extract", table, "-o", scratch / "o.jsonl")
    yield "Python", *timed("python", "-c", _PYTHON, source)
    yield "spaCy", *timed("python", "-c", _SPACY, source)
    yield "server, once started", served(texts), 0.0
    yield "report", *timed("paote", "report", pairs, "-o", scratch / "report.html")
    (themes := scratch / "themes.toml").write_text(_THEMES)
    own = "--topics", themes, "--mentions", scratch / "mentions.csv"
    yield "report, own themes", *timed("paote", "report", pairs, "-o", scratch / "r.html", *own)
    yield "check", *timed("paote", "check", pairs, strict=False)
    yield "score", *timed("paote", "score", pairs, pairs)
    yield "convert", *timed("paote", "convert", pairs, "-o", scratch / "labels.jsonl")


@contextmanager
def _server() -> Iterator[None]:
    command = [sys.executable, "-m", "paote_allennlp", "serve", "--port", str(_PORT)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            if not any("running on" in line for line in server.stderr or ()):
                sys.exit("the server did not start")
            yield
        finally:
            server.terminate()


def _connection() -> closing[HTTPConnection]:
    return closing(HTTPConnection("127.0.0.1", _PORT))


def _send(connection: HTTPConnection, texts: Sequence[str]) -> None:
    body = json.dumps({"texts": texts})
    connection.request("POST", "/extract", body, {"Content-Type": "application/json"})


def _seconds_to_answer(texts: Sequence[str]) -> float:
    start = time.perf_counter()
    with _connection() as connection:
        _send(connection, texts)
        if (answer := connection.getresponse()).status != HTTPStatus.OK:
            sys.exit(answer.read().decode())
        answer.read()
    return time.perf_counter() - start


def served(texts: Sequence[str]) -> float:
    """Returns the seconds that many clients take, each sending one review at a time."""

    def client(share: Iterator[str]) -> None:
        with _connection() as connection:
            for text in share:
                _send(connection, [text])
                if json.load(connection.getresponse())["reviews"][0]["text"] != text:
                    sys.exit("an answer went to the wrong client")

    with _server():
        start = time.perf_counter()
        with ThreadPoolExecutor(_CLIENTS) as clients:
            list(clients.map(client, distribute(_CLIENTS, texts)))
        return time.perf_counter() - start


def show_waits(texts: Sequence[str]) -> None:
    """Prints how long requests wait behind a large one, and behind one that was abandoned."""
    one = " ".join(texts)[:MAX_TEXT_LENGTH]
    larges = {"many texts": texts[:MAX_TEXTS], "one text": [one]}
    with _server(), ThreadPoolExecutor(1) as client:
        for name, large in larges.items():
            running, waits = client.submit(_seconds_to_answer, large), []
            while not wait([running], timeout=_PAUSE_SECONDS).done:
                waits.append(_seconds_to_answer(["Crisp screen"]))
            print(
                f"{name}, {sum(map(len, large)):,} characters in {running.result():.1f} s: "
                f"{len(waits)} two-word requests took {median(waits):.3f} s at the median, "
                f"and {max(waits):.3f} s at worst"
            )
        # A tenth of the largest text is long enough to queue behind it.
        alone = _seconds_to_answer(tenth := [one[: len(one) // 10]])
        with _connection() as abandoned:
            _send(abandoned, [one])
            time.sleep(running.result() / 4)
        after = _seconds_to_answer(tenth)
        print(f"A tenth of that text: {alone:.1f} s, or {after:.1f} s once the whole is abandoned")


def shapes(texts: Sequence[str]) -> dict[str, Sequence[str]]:
    """Cuts the same words up in several awkward ways."""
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


def _as_table(texts: Sequence[str], path: Path) -> Path:
    table = polars.DataFrame({"text": texts})
    if path.suffix == ".xlsx":
        sheet = (book := openpyxl.Workbook(write_only=True)).create_sheet()
        for text in ("text", *texts):
            sheet.append([ILLEGAL_CHARACTERS_RE.sub(" ", text).lstrip("=")])
        book.save(path)
    else:
        getattr(table, f"write_{path.suffix[1:]}")(path)
    return path


def main(texts: Sequence[str], scratch: Path) -> None:
    def show(case: str, seconds: float, memory: float, base: float) -> None:
        print(f"{case}: {seconds:.1f} s, {base / seconds:.2f}x, {memory:.2f} GB", flush=True)

    base, _ = timed("allennlp", "train", "--help")
    show("--text, against --help", *timed("paote", "extract", "--text", "Crisp screen."), base)
    why = "--text", texts[0], "-o", scratch / "why.html"
    show("explain, against --help", *timed("paote", "explain", *why), base)
    for sample in (texts[:1], texts[::10], texts):
        rows = [*interfaces(sample, scratch)]
        for name, seconds, memory in rows:
            show(f"{len(sample):,} reviews, {name}", seconds, memory, base=rows[0][1])

    pairs = scratch / "pairs.jsonl"
    runs = {
        name: timed("paote", "extract", _written(shaped, scratch), "-o", pairs)
        for name, shaped in shapes(texts[::10]).items()
    }
    for name, run in runs.items():
        show(name, *run, base=runs["as they are"][0])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path)
    parser.add_argument("--waits", action="store_true", help="time only the waits at the server")
    args = parser.parse_args()
    reviews = [review.text for review in read_whole(args.reviews)]
    if not args.waits:
        with tempfile.TemporaryDirectory() as temporary:
            main(reviews, Path(temporary))
    show_waits(reviews)
