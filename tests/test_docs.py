"""Runs the manual's commands and examples in an empty folder, with tiny models and data."""

import base64
import gzip
import re
import shlex
import shutil
from contextlib import suppress

import pytest

from paote_allennlp import Extractor
from paote_allennlp.corpora import datasets
from paote_allennlp.files.pair_tables import write_csv
from tests.helpers import FIXTURES, REVIEWS, ROOT, allennlp_here, paote, read_rows, write_rows

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These need the network, the public benchmarks or a server. Other tests cover what they do.
ELSEWHERE = re.compile(
    r"^(pip|make|curl|python|\. )|serve|sweep|tensorboard|--ray|fan2019|opener_es|my_dataset|my_enc"
)
SAVED = {"python": "my_parts.py", "jsonnet": "gated.jsonnet"}
MADE = {
    "README": ("report.html", "battery"),
    "extend": ("gated.jsonl", "Food good. Service slow"),
    "extract": ("pairs.csv", "zipper"),
    "own-data": ("mine/model.json", "zipper"),
    "predict": ("pairs.jsonl", "zipper"),
    "workbench": ("why.html", "zipper"),
    "report": ("report.html", "zipper"),
}


@pytest.fixture
def folder(tmp_path, monkeypatch, archives):
    texts = [{"text": review.text} for review in datasets.load(str(REVIEWS))]
    write_rows(tmp_path / "reviews.jsonl", texts)
    write_csv(tmp_path / "reviews.csv", ["text"], texts)
    write_rows(tmp_path / "pairs.jsonl", read_rows(REVIEWS))
    shutil.copy(archives("spanmlt"), tmp_path)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path


def run(line, folder, monkeypatch):
    words = shlex.split(line, comments=True)
    if "training_config" in line + "".join(p.read_text() for p in folder.glob("*.jsonnet")):
        with suppress(SystemExit):
            paote("configs")
    if "export.json" in words:
        tasks = (folder / "to_label/tasks.json").read_text()
        (folder / "export.json").write_text(tasks.replace('"predictions"', '"annotations"'))
    with monkeypatch.context() as patch:
        patch.setenv("PAOTE_DATASET", str(FIXTURES / "reviews"))
        while "=" in words[0]:
            patch.setenv(*words.pop(0).split("="))
        patch.setenv("PAOTE_ENCODER", str(FIXTURES / "encoder"))
        {"paote": paote, "allennlp": allennlp_here}[words[0]](*words[1:])


def found_in(made):
    """Reads the texts and aspects in a file that a page made, or runs the model that it made."""
    if made.name == "model.json":
        (review,) = Extractor.load(made.parent).extract("The zipper is flimsy.")
        return [aspect.text for aspect in review.aspects]
    if made.name == "why.html":
        return re.findall(r"<th>(\w+)</th>", made.read_text())
    if made.suffix == ".html":
        packed = re.search(r"H4sI[\w+/=]+", made.read_text())[0]
        return gzip.decompress(base64.b64decode(packed)).decode().lower()
    return [part.text for review in datasets.load(str(made)) for part in (review, *review.aspects)]


@pytest.mark.parametrize("page", [p for p in PAGES if p.stem in MADE], ids=lambda page: page.stem)
def test_a_page_works_as_typed(page, folder, monkeypatch):
    if page.stem != "report":
        (folder / "pairs.jsonl").unlink()
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", page.read_text(), re.DOTALL):
        if kind == "sh":
            for line in block.splitlines():
                if line and not ELSEWHERE.search(line):
                    run(line, folder, monkeypatch)
        elif page.stem == "extend":
            (folder / SAVED[kind]).write_text(block)
        elif kind == "python":
            exec(block, {})
    made, expected = MADE[page.stem]
    assert expected in found_in(folder / made)


@pytest.mark.parametrize(
    "page", [*PAGES, *ROOT.glob("paote_allennlp/ready*/README.md")], ids=lambda page: page.stem
)
def test_each_link_leads_somewhere(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", path.read_text().lower(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles]
