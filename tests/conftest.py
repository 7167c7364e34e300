import os
import shutil
from functools import cache

import pytest
from hypothesis import settings

from tests.helpers import FIXTURES, REVIEWS, allennlp, paote

# Tests are offline, and tiny models are fastest on one thread.
os.environ |= {"HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
for name in [name for name in os.environ if name.startswith("PAOTE_") and name != "PAOTE_DATA_DIR"]:
    del os.environ[name]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"archives", "browser", "benchmarks"} & {*item.fixturenames}:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def archives(tmp_path_factory):
    """Trains a fixture config with the stock executable, once, and gives its archive.

    The base encoder is deleted afterwards, so every use also shows that an archive stands alone.
    """

    @cache
    def archive(name):
        folder = tmp_path_factory.mktemp(name)
        encoder = shutil.copytree(FIXTURES / "encoder", folder / "encoder")
        allennlp("train", FIXTURES / f"{name}.jsonnet", cwd=folder, PAOTE_ENCODER=str(encoder))
        shutil.rmtree(encoder)
        (path,) = folder.glob(f"runs/{name}-*/model.tar.gz")
        return path

    return archive


@pytest.fixture(scope="session", params=["spanmlt", "mt_tsmsa"])
def archive(request, archives):
    return archives(request.param)


@pytest.fixture(scope="session")
def extractor(archive):
    from paote_allennlp import Extractor

    return Extractor.load(archive)


@pytest.fixture(scope="session")
def exports(archives):
    """Exports a fixture's archive to int8, once, and gives the folder."""

    @cache
    def export(name):
        folder = archives(name).with_name("exported")
        paote("export", archives(name), "-o", folder, "--reviews", REVIEWS)
        return folder

    return export


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("put Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    """Fails the test on a console error, or on a request that leaves the machine."""
    faults = []

    def route(request):
        url = request.request.url
        if url.startswith(("file:", "data:", "blob:", "http://127.0.0.1:")):
            request.continue_()
        else:
            faults.append(url)
            request.abort()

    with browser.new_context() as context:
        context.route("**", route)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        yield page
    assert not faults


@pytest.fixture
def benchmarks():
    if "PAOTE_DATA_DIR" not in os.environ:
        pytest.skip("set PAOTE_DATA_DIR to a copy of the benchmarks")
