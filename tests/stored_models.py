"""Copies of the stored models, changed as a stranger might change them. None needs training."""

import json
import shutil
import tarfile
from functools import reduce

from tests.helpers import FIXTURES, ROOT, allennlp_here

STORED = FIXTURES / "stored/format_1"
ARCHIVE, EXPORT, RECORDS = (STORED / name for name in ("model.tar.gz", "exported", "records.jsonl"))
TEXT, PAIRS = "The zipper is flimsy.", [("zipper", "flimsy")]
SPANISH = "La comida estaba muy buena, pero el camarero tardó muchísimo en traernos la cuenta."
OWN_PART = """
from paote_allennlp.plugin.modules.term_scorers import SigmoidTermScorer, TermScorer

@TermScorer.register("{name}")
class Scorer(SigmoidTermScorer):
    pass
"""


def unpacked(folder):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder / "unpacked", filter="data")
    return folder / "unpacked"


def packed(folder):
    with tarfile.open(path := folder.with_name("model.tar.gz"), "w:gz", compresslevel=0) as archive:
        for file in folder.iterdir():
            archive.add(file, file.name)
    return path


def copied_export(folder):
    return shutil.copytree(EXPORT, folder / "export")


def edit(file, changes):
    """Sets dotted keys in a JSON file."""
    content = json.loads(file.read_text())
    for dotted, value in changes.items():
        *parents, key = dotted.split(".")
        reduce(dict.__getitem__, parents, content)[key] = value
    file.write_text(json.dumps(content))


def edited_archive(folder, changes):
    edit((files := unpacked(folder)) / "config.json", changes)
    return packed(files)


def fine_tune(model, run, monkeypatch, data=RECORDS):
    """Fine-tunes for one epoch in this process, and returns the new archive."""
    monkeypatch.setenv("PAOTE_MODEL", str(model))
    monkeypatch.setenv("PAOTE_DATASET", str(data))
    config = ROOT / "training_config/fine_tune.jsonnet"
    allennlp_here("train", config, "-s", run, "-o", '{"trainer.num_epochs": 1}')
    return run / "model.tar.gz"
