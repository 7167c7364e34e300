import io
import os
import pickle
import subprocess
import sys
import tarfile

import pytest
import torch
from allennlp.common import Params
from allennlp.data import Token, Vocabulary
from allennlp.data.token_indexers import PretrainedTransformerIndexer
from allennlp.data.tokenizers import PretrainedTransformerTokenizer
from allennlp.models.archival import load_archive
from allennlp.training.learning_rate_schedulers import LearningRateScheduler
from allennlp.training.optimizers import Optimizer

import paote_allennlp.plugin  # noqa: F401
from paote_allennlp.errors import DataError
from tests.helpers import FIXTURES, allennlp, allennlp_here, read_rows
from tests.stored_models import ARCHIVE

ENCODER = str(FIXTURES / "encoder")


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_the_hook_imports_nothing_for_other_programs():
    done = python(
        "import sys; print(*sorted(m for m in sys.modules if 'allennlp' in m or 'torch' in m))"
    )
    ours = [name for name in done.stdout.split() if "editable" not in name]
    assert ours == ["paote_allennlp", "paote_allennlp.compat", "paote_allennlp.compat.hook"]


@pytest.mark.slow
def test_each_import_patch_is_needed_and_leaves_no_trace():
    done = python("""
import importlib, sys
from paote_allennlp.compat.loader import PATCHES
import allennlp.commands, allennlp.modules.vision, huggingface_hub, transformers
print(hasattr(huggingface_hub, "HfFolder"), hasattr(transformers, "AdamW"))
print("torchvision" in sys.modules)
for name in ["common.push_to_hf", "training.optimizers", "data.image_loader",
             "modules.vision.grid_embedder", "modules.vision.region_detector"]:
    del PATCHES["allennlp." + name]
    sys.modules.pop("allennlp." + name, None)
    try:
        importlib.import_module("allennlp." + name)
    except (ImportError, AttributeError) as error:
        print(*(word for word in ("HfFolder", "AdamW", "torchvision") if word in str(error)))
""")
    assert done.stdout.split() == ["False"] * 3 + ["HfFolder", "AdamW"] + ["torchvision"] * 3


@pytest.mark.slow
def test_including_our_package_needs_no_other_extra():
    done = python("""
import sys
sys.modules.update(fastapi=None, onnxruntime=None, ray=None)
from allennlp.common.util import import_module_and_submodules
from allennlp.models import Model
import_module_and_submodules("paote_allennlp")
print(Model.by_name("spanmlt").__name__)
""")
    assert done.stdout.split() == ["SpanMlt"]


def optimizer(**options):
    parameters = [["w", torch.nn.Parameter(torch.ones(1))]]
    return Optimizer.from_params(Params(options), model_parameters=parameters)


def test_huggingface_adamw_steps():
    adamw = optimizer(type="huggingface_adamw", lr=0.1)
    (weight,) = adamw.param_groups[0]["params"]
    weight.sum().backward()
    adamw.step()
    assert weight.item() == pytest.approx(0.9)


def test_reduce_on_plateau_reduces():
    sgd = optimizer(type="sgd", lr=1.0)
    options = Params({"type": "reduce_on_plateau", "patience": 0, "factor": 0.5})
    scheduler = LearningRateScheduler.from_params(options, optimizer=sgd)
    for loss in (1.0, 1.0):
        scheduler.step(loss)
    assert sgd.param_groups[0]["lr"] == 0.5


def test_the_stock_transformer_tokenizer():
    tokens = PretrainedTransformerTokenizer(ENCODER).tokenize("Crisp screens")
    assert [token.text for token in tokens] == ["[CLS]", "crisp", "screen", "##s", "[SEP]"]


def test_the_stock_indexers_max_length():
    tokens = [Token("", text_id=number, type_id=0) for number in (2, 10, 11, 12, 3)]
    indexed = PretrainedTransformerIndexer(ENCODER, max_length=4).tokens_to_indices(
        tokens, Vocabulary()
    )
    assert indexed["token_ids"] == [2, 10, 11, 3, 2, 12, 3]


def repacked(archive, folder, name, content):
    with tarfile.open(archive) as old, tarfile.open(folder / "model.tar.gz", "w:gz") as new:
        for member in old:
            if member.name != name:
                new.addfile(member, old.extractfile(member))
        member = tarfile.TarInfo(name)
        member.size = len(content)
        new.addfile(member, io.BytesIO(content))
    return folder / "model.tar.gz"


def test_an_archive_cannot_write_outside_its_folder(tmp_path, monkeypatch):
    archive = repacked(ARCHIVE, tmp_path, "../escaped", b"x")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(DataError, match="outside the destination"):
        load_archive(archive)
    assert [path.name for path in tmp_path.iterdir()] == ["model.tar.gz"]


def test_weights_cannot_run_code(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    torch.save(MakesFolder(), content := io.BytesIO())
    with pytest.raises(pickle.UnpicklingError):
        load_archive(repacked(ARCHIVE, tmp_path, "weights.th", content.getvalue()))
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("rest", [slice(0), slice(50_001, None)], ids=["cut", "altered"])
def test_a_damaged_archive_is_named(tmp_path, rest):
    content = ARCHIVE.read_bytes()
    damaged = content[:50_000] + bytes([content[50_000] ^ 1]) + content[rest]
    (tmp_path / "model.tar.gz").write_bytes(damaged)
    with pytest.raises(DataError, match="not a whole, safe model archive"):
        load_archive(tmp_path / "model.tar.gz")


@pytest.mark.slow
def test_someone_elses_model_works_as_before_beside_a_plugins_file(tmp_path, capsys):
    (tmp_path / ".allennlp_plugins").write_text("paote_allennlp\n")
    (tmp_path / "tags.txt").write_text("cats###N\tsleep###V\n")
    (tmp_path / "tagger.jsonnet").write_text("""{
        dataset_reader: {type: 'sequence_tagging'}, train_data_path: 'tags.txt',
        model: {
            type: 'crf_tagger', encoder: {type: 'pass_through', input_dim: 4},
            text_field_embedder: {token_embedders: {tokens: {embedding_dim: 4}}},
        },
        data_loader: {batch_size: 1}, trainer: {num_epochs: 20, optimizer: {type: 'adam', lr: 0.1}},
    }""")
    done = allennlp("train", "tagger.jsonnet", "-s", "run", cwd=tmp_path)
    assert (
        "Plugin paote_allennlp available" in done.stderr
        and "could not be loaded" not in done.stderr
    )
    source, output = tmp_path / "tags.txt", tmp_path / "out.jsonl"
    allennlp_here(
        *("predict", tmp_path / "run/model.tar.gz", source, "--output-file", output),
        *("--use-dataset-reader", "--predictor", "text_classifier"),
    )
    assert read_rows(output)[0]["tags"] == ["N", "V"]
    assert "prediction: " in capsys.readouterr().out
