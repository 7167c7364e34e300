import re

import pytest

from paote_allennlp import Extractor
from paote_allennlp.errors import DataError
from paote_allennlp.recipes.explaining import explain
from paote_allennlp.records import Review
from tests.helpers import paote

TEXT = "The zipper is flimsy."


def test_the_ready_models_grid_frames_the_reported_pairs(tmp_path, page):
    paote("explain", "--text", "Crisp screen, flimsy stand. <svg/>", "-o", tmp_path / "why.html")
    page.goto((tmp_path / "why.html").as_uri())
    framed = page.evaluate(
        """[...document.querySelectorAll(".grid .chosen")].map((cell) => [
          cell.closest("table").rows[0].cells[cell.cellIndex].textContent,
          cell.parentElement.cells[0].textContent,
          cell.textContent > 0.5,
        ])"""
    )
    assert framed == [["screen", "Crisp", True], ["stand", "flimsy", True]]
    assert page.locator("svg, .attention").count() == 0


def test_an_archive_shows_attention_by_layer_and_head(archive, tmp_path):
    explain(TEXT, tmp_path / "why.html", archive)
    drawn = (tmp_path / "why.html").read_text()
    assert 'Attention from "zipper"' in drawn and "<th>Head 2</th>" in drawn
    assert {*re.findall(r'<th class="chosen">(\w+)', drawn)} == {"flimsy"}
    assert ("Pair scores" in drawn) == ("spanmlt" in str(archive))


def test_attention_is_summed_by_word_and_steps_over_the_markers():
    import torch

    from paote_allennlp.plugin.attention_maps import _by_word

    # [CLS] a [SEP] b ##b [SEP] c [SEP]
    weights = torch.zeros(1, 8, 8)
    weights[0, 3:5] = torch.tensor([[0, 1, 9, 2, 4, 9, 8, 9], [0, 3, 9, 2, 4, 9, 0, 9]])
    assert _by_word(weights, torch.tensor([1, 2, 4, 5]), (1, 2), True).tolist() == [[2, 6, 4]]


def test_recording_attention_changes_no_pair(archive):
    from paote_allennlp.plugin.attention_maps import attention_from

    extractor = Extractor.load(archive)
    before = extractor.extract(TEXT)
    (window,) = extractor.backend.splitter(Review(TEXT))
    for layer in attention_from(extractor.backend, window, (1, 2)):
        assert layer.shape[1] == 5 and (layer.sum(1) <= 1.01).all()
    assert extractor.extract(TEXT) == before


def test_what_cannot_be_explained_is_refused(exports, tmp_path):
    page = tmp_path / "why.html"
    for arguments, message in [
        ((" ", page), "1 to 5,000 characters"),
        ((TEXT, tmp_path / "why.png"), "must end in .html"),
        ((TEXT, page, None, ["lid"]), "'lid' is not in the text"),
        ((TEXT, page, exports("mt_tsmsa")), "name its archive"),
    ]:
        with pytest.raises(DataError, match=message):
            explain(*arguments)
    assert not page.exists()
