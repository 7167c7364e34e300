import json
import os
import subprocess
import sys
from pathlib import Path

from paote_allennlp.records import Pair, Review, Span, distinct

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "fixtures"
REVIEWS = FIXTURES / "reviews/dev.jsonl"


def allennlp(*arguments, cwd=None, status=0, stdin=None, **environment):
    """Runs the stock executable."""
    done = subprocess.run(
        [Path(sys.executable).with_name("allennlp"), *map(str, arguments)],
        cwd=cwd,
        env=os.environ | environment,
        input=stdin,
        capture_output=True,
        text=True,
    )
    assert done.returncode == status, done.stdout[-2000:] + done.stderr[-4000:]
    return done


def paote(*arguments):
    """Runs a subcommand in this process."""
    from paote_allennlp.cli.main import main

    main([*map(str, arguments)])


def allennlp_here(*arguments):
    """Runs a subcommand in this process, which saves the start-up time."""
    from unittest.mock import patch

    from allennlp.commands import main

    with patch.object(sys, "argv", ["allennlp", *map(str, arguments)]):
        main()


def tiny_config(folder, config, changes="{}"):
    """A config of ours, shrunk like the fixtures, with further changes in Jsonnet."""
    path = folder / "config.jsonnet"
    path.write_text(
        f"(import '{ROOT}/training_config/{config}.jsonnet')"
        f" + (import '{FIXTURES}/tiny.libsonnet') + {changes}"
    )
    return path


def train(folder, config, changes="{}"):
    """Trains in this process, and returns the run's metrics."""
    allennlp_here("train", tiny_config(folder, config, changes), "-s", folder / "run")
    return json.loads((folder / "run/metrics.json").read_text())


def span(text, term):
    return Span.of(text, text.index(term), text.index(term) + len(term))


def labelled(text, *links):
    pairs = tuple(Pair(a and span(text, a), span(text, o)) for a, o in links)
    return Review(
        text, distinct(p.aspect for p in pairs), distinct(p.opinion for p in pairs), pairs
    )


def words_of(review):
    return [(p.aspect and p.aspect.text, p.opinion and p.opinion.text) for p in review.pairs]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read_rows(path):
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def write_dataset(folder, train_reviews, dev_reviews):
    folder.mkdir()
    write_rows(folder / "train.jsonl", [review.to_json() for review in train_reviews])
    write_rows(folder / "dev.jsonl", [review.to_json() for review in dev_reviews])
    return folder
