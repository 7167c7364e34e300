"""AllenNLP's `train`, `predict`, `evaluate` and `push-to-hf` get safe defaults here."""

import json
import logging
import sys
import time
import warnings
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from allennlp.commands import evaluate, predict, push_to_hf, train
from allennlp.commands.subcommand import Subcommand
from allennlp.common import logging as common_logging
from allennlp.common.checks import ConfigurationError
from allennlp.common.file_utils import cached_path
from allennlp.common.params import parse_overrides

from paote_allennlp.confinement import confined
from paote_allennlp.errors import DataError
from paote_allennlp.exits import plain_errors
from paote_allennlp.extraction.hub import publish
from paote_allennlp.extraction.manifest import ARCHIVE, MANIFEST
from paote_allennlp.files import inputs
from paote_allennlp.files.saving import refuse_to_overwrite, sole_writer
from paote_allennlp.files.text_files import STANDARD_INPUT
from paote_allennlp.jobs.bulk import write_rows
from paote_allennlp.plugin.card import card_of
from paote_allennlp.plugin.hardware import best_device, keep_freed_memory
from paote_allennlp.plugin.overrides import overridden
from paote_allennlp.plugin.predictor import PairPredictor
from paote_allennlp.plugin.training.fine_tuning import COMPARISON
from paote_allennlp.records import ErrorRow, Review

RUNS = Path("runs")


def _report_plainly(command: Callable[[Namespace], None], args: Namespace) -> None:
    with plain_errors(ConfigurationError):
        command(args)


def _train(args: Namespace) -> None:
    if args.serialization_dir is None:
        if args.recover:
            raise DataError("--recover needs -s, the folder of the run to resume")
        args.serialization_dir = str(_new_run_folder(Path(args.param_path).stem))
    folder = Path(args.serialization_dir)
    if args.force and any(folder.glob("*")) and not is_run(folder):
        raise DataError(f"--force would delete {folder}, which is not a training run")
    warnings.filterwarnings("ignore", "`torch.cuda.amp", FutureWarning, "allennlp")
    overrides = parse_overrides(args.overrides)
    with sole_writer(folder.resolve()), overridden(Path(args.param_path), overrides) as changed:
        if changed[1] != overrides:
            args.param_path, args.overrides = changed
        try:
            train.train_model_from_args(args)
        except RuntimeError as error:
            # torch's writer reports a failed write only as a position that it did not expect.
            if "unexpected pos" not in str(error):
                raise
            raise DataError(
                f"no room for the weights in {folder}; free some, then --recover"
            ) from error
    if (folder / COMPARISON).exists():
        print((folder / COMPARISON).read_text(), end="")
    if not args.dry_run:
        print(f"The model is {folder / ARCHIVE}")


def _new_run_folder(config_name: str) -> Path:
    stem = f"{config_name}-{time.strftime('%Y%m%d-%H%M%S')}"
    names = (stem if attempt == 1 else f"{stem}-{attempt}" for attempt in count(1))
    return next(RUNS / name for name in names if not (RUNS / name).exists())


def is_run(folder: Path) -> bool:
    """Tells a run by its config.json: many folders have one, but few name training data in it."""
    config = folder / "config.json"
    return (
        config.is_file()
        and b'"train_data_path"' in config.read_bytes()
        and (folder / "meta.json").is_file()
    )


def _predict(args: Namespace) -> None:
    common_logging.FILE_FRIENDLY_LOGGING = args.file_friendly_logging
    logging.getLogger("allennlp.common.params").disabled = True
    if args.output_file:
        refuse_to_overwrite(args.output_file, args.input_file, args.archive_file)
    elif args.silent:
        raise DataError("--silent without --output-file would leave no output")
    chosen = args.cuda_device is not None
    args.cuda_device = args.cuda_device if chosen else -1
    with confined():
        predictor = predict._get_predictor(args)
    if not isinstance(predictor, PairPredictor):
        stock = args.batch_size, not args.silent, args.use_dataset_reader, args.multitask_head
        predict._PredictManager(predictor, args.input_file, args.output_file, *stock).run()
        return

    if not chosen and best_device() >= 0:
        predictor._model.cuda(best_device())
    keep_freed_memory()
    predictor.backend.take_over_the_process()
    rows: Iterable[Review | ErrorRow]
    if args.use_dataset_reader:
        rows = predictor.without_labels(args.input_file)
    else:
        source = STANDARD_INPUT if args.input_file == "-" else Path(cached_path(args.input_file))
        options = inputs.ReadOptions("jsonl", keep=predictor.keep)
        rows = inputs.read(source, options, predictor.extractor.parse)
    summary = write_rows(predictor.extractor, rows, args.output_file and Path(args.output_file))
    print(summary, file=sys.stderr)
    if summary.errors:
        sys.exit(1)


def _evaluate(args: Namespace) -> None:
    for outputs in filter(None, (args.output_file, args.predictions_output_file)):
        for output in outputs.split(","):
            refuse_to_overwrite(output, args.archive_file, *args.input_file.split(","))
    with confined():  # The archive's config also describes the data loader.
        print(json.dumps(evaluate.evaluate_from_args(args), indent=2))


def _push(args: Namespace) -> None:
    """Publishes the model alone, since a run's logs quote its training data."""
    model = Path(args.archive_path or args.serialization_dir)
    if (model / ARCHIVE).is_file():
        model /= ARCHIVE
    if not (model.is_file() or (model / MANIFEST).exists()):
        raise DataError(f"{model} is neither an archive, a finished run nor an exported model")
    name = "/".join(filter(None, (args.organization, args.repo_name)))
    print(f"The model is {publish(model, card_of(model), name, args.commit_message, args.public)}")


@Subcommand.register("train", exist_ok=True)
class Train(train.Train):
    def add_subparser(self, parser: Any) -> ArgumentParser:
        subparser = super().add_subparser(parser)
        folder = subparser._option_string_actions["--serialization-dir"]
        folder.required = False
        folder.help += f" (default = a new folder under {RUNS}/)"
        subparser.set_defaults(func=partial(_report_plainly, _train))
        return subparser


@Subcommand.register("predict", exist_ok=True)
class Predict(predict.Predict):
    def add_subparser(self, parser: Any) -> ArgumentParser:
        subparser = super().add_subparser(parser)
        subparser.set_defaults(func=partial(_report_plainly, _predict), cuda_device=None)
        return subparser


@Subcommand.register("evaluate", exist_ok=True)
class Evaluate(evaluate.Evaluate):
    def add_subparser(self, parser: Any) -> ArgumentParser:
        subparser = super().add_subparser(parser)
        subparser.set_defaults(func=partial(_report_plainly, _evaluate), cuda_device=best_device())
        return subparser


@Subcommand.register("push-to-hf", exist_ok=True)
class PushToHf(push_to_hf.PushToHf):
    def add_subparser(self, parser: Any) -> ArgumentParser:
        subparser = super().add_subparser(parser)
        subparser.description = (
            "Publish an archive (-a), or a run's archive or an exported folder (-s), on the "
            "Hugging Face Hub. Log in first, with `hf auth login`."
        )
        subparser._option_string_actions["--local-repo-path"].help = SUPPRESS
        subparser.add_argument("--public", action="store_true", help="let anyone see a new repo")
        subparser.set_defaults(func=partial(_report_plainly, _push))
        return subparser
