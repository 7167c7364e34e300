import pickle
import shutil
import socket
import threading

import pytest
import uvicorn
from huggingface_hub import constants, file_download, hf_api

from paote_allennlp import Extractor
from paote_allennlp.errors import DataError
from tests.helpers import allennlp_here, paote, read_rows, words_of
from tests.stand_in_hub import TOKEN, Repository, stand_in_hub
from tests.stored_models import ARCHIVE, EXPORT, PAIRS, RECORDS, TEXT, fine_tune, unpacked

pytestmark = pytest.mark.slow


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Points the Hub's client at a stand-in, and gives that one's repositories."""
    repositories = {}
    server = uvicorn.Server(uvicorn.Config(stand_in_hub(repositories), log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        endpoint = f"http://127.0.0.1:{listener.getsockname()[1]}"
        settings = {
            "ENDPOINT": endpoint,
            "HUGGINGFACE_CO_URL_TEMPLATE": endpoint + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "cache"),
            "HF_HUB_DISABLE_TELEMETRY": True,
            "HF_HUB_DISABLE_XET": True,
            "HF_HUB_OFFLINE": False,
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
            # Older clients download by their own copy of a setting.
            monkeypatch.setattr(file_download, name, value, raising=False)
        monkeypatch.setattr(hf_api.api, "endpoint", endpoint)
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield repositories
        server.should_exit = True
        thread.join()


def pairs_of(extractor):
    return words_of(extractor.extract(TEXT)[0])


@pytest.mark.slow
def test_a_run_is_published_privately_without_its_logs_and_works_everywhere(
    hub, tmp_path, monkeypatch, capsys
):
    (run := tmp_path / "run").mkdir()
    shutil.copy(ARCHIVE, run)
    (run / "out.log").write_text("A customer's words")
    (run / "metrics.json").write_text('{"best_validation_pair_f1": 0.875}')
    allennlp_here("push-to-hf", "-n", "zips", "-s", run)
    assert capsys.readouterr().out == "The model is hf://ada/zips\n"
    card = hub["ada/zips"].files.pop("README.md").decode()
    assert hub == {"ada/zips": Repository(True, {"model.tar.gz": ARCHIVE.read_bytes()})}
    rows = "| Model | `spanmlt` |", "| Dev F1, pair | 87.5 |", "| Trained on | the publisher's own"
    assert (
        all(part in card for part in (*rows, "--model hf://ada/zips ")) and "fixtures" not in card
    )

    paote("extract", "--model", "hf://ada/zips", "--text", TEXT)
    assert capsys.readouterr().out.splitlines()[-1].split()[:2] == ["zipper", "flimsy"]
    allennlp_here("predict", "hf://ada/zips", RECORDS, "--output-file", tmp_path / "out.jsonl")
    assert len(read_rows(tmp_path / "out.jsonl")) == len(read_rows(RECORDS))
    assert pairs_of(Extractor.load("hf://ada/zips@main/model.tar.gz")) == PAIRS


def test_an_export_replaces_an_archive_and_back_and_other_files_stay(hub, tmp_path, monkeypatch):
    allennlp_here("push-to-hf", "-n", "zips", "-o", "shop", "-a", ARCHIVE, "--public")
    repository = hub["shop/zips"]
    assert not repository.is_private
    allennlp_here("push-to-hf", "-n", "shop/zips", "-s", EXPORT)
    assert b"an ONNX export" in repository.files["README.md"]
    repository.files["README.md"] = b"A card"
    assert "model.tar.gz" not in repository.files
    pickled = pickle.dumps(Extractor.load("hf://shop/zips"))
    assert b"hf://shop/zips" in pickled and pairs_of(pickle.loads(pickled)) == PAIRS

    tuned = fine_tune("hf://shop/zips", tmp_path / "run", monkeypatch)
    allennlp_here("push-to-hf", "-n", "shop/zips", "-a", tuned)
    assert repository.files == {"README.md": b"A card", "model.tar.gz": tuned.read_bytes()}
    assert pairs_of(Extractor.load("hf://shop/zips")) == PAIRS
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert pairs_of(Extractor.load("hf://shop/zips")) == PAIRS


@pytest.mark.slow
def test_an_unpacked_archive_loads_from_a_repository(hub, tmp_path):
    folder = unpacked(tmp_path)
    files = [file for file in folder.rglob("[!.]*") if file.is_file()]
    hub["ada/zips"] = Repository(False, {str(f.relative_to(folder)): f.read_bytes() for f in files})
    assert pairs_of(Extractor.load("hf://ada/zips")) == PAIRS


def test_an_export_loads_from_a_repository(hub):
    files = {file.name: file.read_bytes() for file in EXPORT.iterdir() if file.is_file()}
    hub["ada/zips"] = Repository(False, files)
    assert pairs_of(Extractor.load("hf://ada/zips")) == PAIRS


@pytest.mark.slow
def test_each_failure_is_named(hub, tmp_path, monkeypatch, capsys):
    hub["ada/empty"] = Repository(False, {"README.md": b"A card"})
    for name, message in {
        "hf://ada": "is not of the form hf://owner/name",
        "hf://ada/empty": r"holds neither a model\.tar\.gz nor an exported model",
        "hf://ada/gone": "hf://ada/gone cannot be fetched",
    }.items():
        with pytest.raises(DataError, match=message):
            Extractor.load(name)
    with pytest.raises(SystemExit):
        paote("extract", "--model", "hf://ada/gone", "--text", TEXT)
    assert "Repository Not Found" in capsys.readouterr().err

    with pytest.raises(SystemExit, match="is not a whole, safe model archive"):
        allennlp_here("push-to-hf", "-n", "zips", "-a", RECORDS)
    with pytest.raises(SystemExit, match="neither an archive, a finished run nor an exported"):
        allennlp_here("push-to-hf", "-n", "zips", "-s", tmp_path)
    monkeypatch.setenv("HF_TOKEN", "hf_wrong")
    with pytest.raises(SystemExit, match=r"(?s)zips cannot be published.*401"):
        allennlp_here("push-to-hf", "-n", "zips", "-a", ARCHIVE)
    assert [*hub] == ["ada/empty"]
