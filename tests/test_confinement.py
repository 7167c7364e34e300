"""A stored model builds registered parts only, imports nothing, and reads only its own files."""

import hashlib
import json
import re
import shutil
import sys

import h5py
import onnx
import pytest
from allennlp.common import Params
from allennlp.models.archival import load_archive
from allennlp.modules import Seq2SeqEncoder
from onnx import helper

from paote_allennlp import Extractor
from paote_allennlp.errors import DataError
from paote_allennlp.plugin.encoder_files import stored_path
from tests.helpers import FIXTURES, allennlp_here, paote, words_of
from tests.stored_models import (
    ARCHIVE,
    EXPORT,
    PAIRS,
    RECORDS,
    TEXT,
    copied_export,
    edit,
    edited_archive,
    fine_tune,
    packed,
    unpacked,
)

pytestmark = pytest.mark.slow

ENCODER = str(FIXTURES / "encoder")
INDEXER = "dataset_reader.token_indexers.words"
EMBEDDER = "model.embedder.token_embedders.words"
UNREGISTERED = r"part 'uninvited\.Part', which is not registered.*--include-package"
OUTSIDE = "outside the model"
NO_COPY = "has no copy of"

EDITS = {
    "a class as the model": ({"model.type": "uninvited.Part"}, UNREGISTERED),
    "a class as the reader": ({"dataset_reader.type": "uninvited.Part"}, UNREGISTERED),
    "a class as a lazy part": ({"model.encoder": {"type": "uninvited.Part"}}, UNREGISTERED),
    "a class as a bare name": (
        {"model.term_scorer.feedforward.activations": "uninvited.Part"},
        "not registered|Failed to construct argument activations",
    ),
    "another tokenizer": ({f"{INDEXER}.model_name": ENCODER}, NO_COPY),
    "another encoder": ({f"{EMBEDDER}.model_name": ENCODER}, NO_COPY),
    "another folder": ({f"{EMBEDDER}.serialization_dir": str(EXPORT / "training")}, OUTSIDE),
    "a stock indexer": (
        {INDEXER: {"type": "pretrained_transformer", "model_name": ENCODER}},
        f"{OUTSIDE}.*PAOTE_ENCODER",
    ),
    "stock ELMo": (
        {EMBEDDER: {"type": "elmo_token_embedder", "options_file": "a", "weight_file": "b"}},
        OUTSIDE,
    ),
    "our ELMo": (
        {EMBEDDER: {"type": "stateless_elmo", "options_file": str(RECORDS), "weight_file": "b"}},
        NO_COPY,
    ),
    "another archive": (
        {"model": {"type": "from_archive", "archive_file": str(ARCHIVE)}},
        OUTSIDE,
    ),
    "a part of another archive": (
        {"model.embedder": {"_pretrained": {"archive_file": str(ARCHIVE), "module_path": "a"}}},
        OUTSIDE,
    ),
    "another base model": (
        {"model": {"type": "fine_tuned", "archive": str(ARCHIVE)}},
        f"{NO_COPY}|names itself",
    ),
}


@pytest.fixture(autouse=True)
def uninvited(tmp_path, monkeypatch):
    """Puts a module within reach, and fails the test if it is imported."""
    (tmp_path / "uninvited.py").write_text("class Part: pass")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    yield
    assert sys.modules.pop("uninvited", None) is None


def pairs_of(model):
    return words_of(Extractor.load(model).extract(TEXT)[0])


@pytest.mark.parametrize("changes, message", EDITS.values(), ids=EDITS)
def test_an_archives_config_cannot_reach_out(tmp_path, changes, message):
    with pytest.raises(DataError, match=message):
        Extractor.load(edited_archive(tmp_path, changes))


@pytest.mark.parametrize("changes, message", EDITS.values(), ids=EDITS)
def test_nor_can_an_exports_config_in_fine_tuning(tmp_path, monkeypatch, changes, message):
    edit((folder := copied_export(tmp_path)) / "training/config.json", changes)
    with pytest.raises(SystemExit, match=message):
        fine_tune(folder, tmp_path / "run", monkeypatch)


@pytest.mark.parametrize("command", ["extract", "export", "predict", "evaluate", "fine-tune"])
def test_every_command_refuses_with_a_message(tmp_path, monkeypatch, command):
    archive = edited_archive(tmp_path, {"model.pruner.type": "uninvited.Part"})
    with pytest.raises(SystemExit, match=UNREGISTERED):
        {
            "extract": lambda: paote("extract", "--model", archive, "--text", TEXT),
            "export": lambda: paote("export", archive, "-o", "fast"),
            "predict": lambda: allennlp_here("predict", archive, RECORDS),
            "evaluate": lambda: allennlp_here("evaluate", archive, RECORDS),
            "fine-tune": lambda: fine_tune(archive, tmp_path / "run", monkeypatch),
        }[command]()


@pytest.mark.parametrize(
    "changes, message",
    [
        ({"vocabulary": {"type": "uninvited.Part"}}, UNREGISTERED),
        ({"evaluation": {"type": "uninvited.Part"}}, UNREGISTERED),
        ({"validation_data_loader.batch_sampler": "uninvited.Part"}, UNREGISTERED),
        ({"validation_data_loader.data_path": str(RECORDS)}, OUTSIDE),
        (
            {
                "validation_dataset_reader": {
                    "type": "text_classification_json",
                    "tokenizer": {"type": "spacy", "language": "uninvited"},
                }
            },
            "spaCy pipeline 'uninvited'",
        ),
    ],
)
def test_the_rest_of_the_config_is_confined_in_evaluation(tmp_path, changes, message):
    with pytest.raises(SystemExit, match=message):
        allennlp_here("evaluate", edited_archive(tmp_path, changes), RECORDS)


def test_pretrained_files_and_initializers_are_dropped_or_refused(tmp_path):
    initializer = {"regexes": [[".*", {"type": "pretrained", "weights_file_path": "gone.th"}]]}
    dropped = {"model.initializer": initializer, f"{EMBEDDER}.pretrained_file": "gone.txt"}
    assert pairs_of(edited_archive(tmp_path, dropped)) == PAIRS
    # AllenNLP drops neither from a list.
    listed = {"type": "compose", "encoders": [{"type": "pass_through", "pretrained_file": "a"}]}
    with pytest.raises(DataError, match=f"pretrained_file is 'a', which lies {OUTSIDE}"):
        Extractor.load(edited_archive(tmp_path, {"model.encoder": listed}))


@pytest.mark.parametrize(
    "code", ["importstr 'RECORDS'", "import 'ENCODER/config.json'", "std.extVar('PATH')"]
)
def test_a_config_is_not_run_as_jsonnet(tmp_path, code):
    config = (folder := unpacked(tmp_path)) / "config.json"
    code = code.replace("RECORDS", str(RECORDS)).replace("ENCODER", ENCODER)
    config.write_text(f"{config.read_text()} + {{note: {code}}}")
    for model in (folder, packed(folder)):
        with pytest.raises(DataError, match=r"needs a config\.json of plain JSON"):
            Extractor.load(model)


def test_a_plugins_file_beside_the_model_is_not_obeyed(tmp_path):
    (tmp_path / ".allennlp_plugins").write_text("uninvited")
    assert pairs_of(shutil.copy(ARCHIVE, tmp_path)) == PAIRS


def test_the_user_may_name_what_the_archive_may_not(tmp_path, monkeypatch):
    stock = {"type": "pretrained_transformer", "model_name": ENCODER}
    archive = edited_archive(tmp_path, {"dataset_reader.token_indexers.more": stock})
    assert load_archive(archive, overrides={"dataset_reader.token_indexers.more": stock})
    monkeypatch.setenv("PAOTE_ENCODER", ENCODER)
    assert load_archive(archive)
    stock["tokenizer_kwargs"] = {"trust_remote_code": True}
    with pytest.raises(DataError, match=f"tokenizer_kwargs .* {OUTSIDE}"):
        load_archive(edited_archive(tmp_path, {INDEXER: stock}))


def test_a_training_config_may_still_name_a_class():
    assert pairs_of(ARCHIVE) == PAIRS
    path = "allennlp.modules.seq2seq_encoders.PassThroughEncoder"
    assert Seq2SeqEncoder.from_params(Params({"type": path, "input_dim": 3})).get_input_dim() == 3


@pytest.mark.parametrize("kind", ["detr", "timm_wrapper", "uninvited"])
def test_the_encoder_is_a_text_encoder_of_the_library(tmp_path, kind):
    (config,) = (folder := unpacked(tmp_path)).glob("encoders/*/config.json")
    edit(config, {"model_type": kind, "auto_map": {"AutoConfig": "uninvited.Part"}})
    with pytest.raises(DataError, match=f"is a '{kind}', which is no known text encoder"):
        Extractor.load(folder)


@pytest.mark.parametrize("way", ["link", "storage"])
def test_elmos_weights_cannot_come_from_another_file(tmp_path, way):
    elmo = {"type": "stateless_elmo", "options_file": "options", "weight_file": "weights"}
    edit((folder := unpacked(tmp_path)) / "config.json", {EMBEDDER: elmo})
    stored_path("options", folder).write_text("{}")
    with h5py.File(stored_path("weights", folder), "w") as file:
        if way == "link":
            file["char_embed"] = h5py.ExternalLink(tmp_path / "other.hdf5", "/char_embed")
        else:
            file.create_dataset("char_embed", (4,), "f", external=[(RECORDS, 0, 16)])
    with pytest.raises(DataError, match="take 'char_embed' from outside their file"):
        Extractor.load(folder)


def test_an_archive_holds_no_link(tmp_path):
    ((folder := unpacked(tmp_path)) / "vocabulary/notes.txt").symlink_to("../config.json")
    with pytest.raises(DataError, match=r"'vocabulary/notes\.txt' is a link"):
        Extractor.load(packed(folder))


@pytest.mark.parametrize("name", ["weights.bin", "training/encoders/notes", "training/vocabulary"])
def test_a_link_out_of_a_folder_is_named_with_the_way_out(tmp_path, monkeypatch, name):
    link = copied_export(tmp_path) / name
    link.touch()
    link.symlink_to(link.rename(tmp_path / "private"))
    message = f"{re.escape(name)} is a symbolic link to .*private, outside the model.*cp -RL"
    with pytest.raises(DataError, match=message):
        Extractor.load(tmp_path / "export")
    with pytest.raises(SystemExit, match=message):
        fine_tune(tmp_path / "export", tmp_path / "run", monkeypatch)


def test_a_folder_of_links_into_a_cache_as_dvc_makes_loads_and_fine_tunes(tmp_path, monkeypatch):
    folder = copied_export(tmp_path)
    for file in [file for file in folder.rglob("*") if file.is_file()]:
        checksum = hashlib.md5(file.read_bytes()).hexdigest()
        (cached := tmp_path / "cache" / checksum[:2] / checksum[2:]).parent.mkdir(
            parents=True, exist_ok=True
        )
        file.symlink_to(file.replace(cached))
    assert pairs_of(folder) == PAIRS
    assert pairs_of(fine_tune(folder, tmp_path / "run", monkeypatch)) == PAIRS
    shutil.rmtree(tmp_path / "cache")
    with pytest.raises(DataError, match=r"is a symbolic link to .*cache.*, which is not there"):
        Extractor.load(folder)


@pytest.mark.parametrize("is_nested", [False, True], ids=["graph", "subgraph"])
@pytest.mark.parametrize("place", ["../other.bin", "other.bin", "{}/other.bin"])
def test_a_graph_reads_no_file_but_its_weights(tmp_path, place, is_nested):
    folder = copied_export(tmp_path)
    for other in (folder, tmp_path):
        shutil.copy(folder / "weights.bin", other / "other.bin")
    model = onnx.load(folder / "find.onnx", load_external_data=False)
    tensor = next(tensor for tensor in model.graph.initializer if tensor.external_data)
    if is_nested:
        output = helper.make_tensor_value_info("taken", tensor.data_type, tensor.dims)
        branch = helper.make_graph(
            [helper.make_node("Identity", ["own"], ["taken"])], "b", [], [output]
        )
        branch.initializer.append(tensor)
        (tensor := branch.initializer[0]).name = "own"
    tensor.external_data[0].value = place.format(tmp_path)
    if is_nested:
        model.graph.initializer.append(helper.make_tensor("yes", onnx.TensorProto.BOOL, [], [True]))
        model.graph.node.append(
            helper.make_node("If", ["yes"], ["shown"], then_branch=branch, else_branch=branch)
        )
        model.graph.output.append(helper.make_empty_tensor_value_info("shown"))
    (folder / "find.onnx").write_bytes(model.SerializeToString())
    with pytest.raises(DataError, match=r"find\.onnx .* takes weights from outside weights\.bin"):
        Extractor.load(folder)


def test_a_fine_tuned_archives_stored_base_is_confined_too(tmp_path):
    config = json.loads(((folder := unpacked(tmp_path)) / "config.json").read_text())
    config["model"]["pruner"] = "uninvited.Part"
    stored_path("fine_tuned", folder).write_text(json.dumps(config))
    edit(folder / "config.json", {"model": {"type": "fine_tuned", "archive": ""}})
    with pytest.raises(DataError, match=UNREGISTERED):
        Extractor.load(folder)
