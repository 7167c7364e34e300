import pytest

from paote_allennlp.errors import DataError
from paote_allennlp.recipes.training import train
from tests.helpers import FIXTURES


@pytest.mark.slow
def test_a_folder_that_is_no_run_is_not_deleted(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(DataError, match="holds other work"):
        train(FIXTURES / "spanmlt.jsonnet", tmp_path, {})
    assert (tmp_path / "notes.txt").read_text() == "mine"
