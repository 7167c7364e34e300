import pytest

from paote_allennlp.errors import DataError
from paote_allennlp.files import saving
from paote_allennlp.files import text_files as files
from paote_allennlp.files.saving import atomic_folder


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "out"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), saving.atomic(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"out": "old"}


def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "out"
    path.touch(0o600)
    with saving.atomic(path) as draft:
        draft.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_an_input_is_known_under_another_name(tmp_path, link):
    (tmp_path / "in").touch()
    getattr(tmp_path / "out", link)(tmp_path / "in")
    with pytest.raises(files.DataError, match="is also an input"):
        saving.refuse_to_overwrite(tmp_path / "out", tmp_path / "in")


def test_a_line_over_the_limit_is_not_read_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_LENGTH", 5)
    (tmp_path / "in").write_text("abcde\n" + "x" * 40 + "\nabcdef\nlast")
    lines = list(files.numbered_lines(tmp_path / "in"))
    assert lines == [(1, "abcde"), (2, "xxxxxx"), (3, "abcdef"), (4, "last")]
    with pytest.raises(ValueError, match="longer than the limit"):
        files.check_line(lines[1][1])


def test_a_folder_has_one_writer_and_keeps_nothing_of_a_killed_one(tmp_path):
    (tmp_path / ".out.partial").mkdir()
    (tmp_path / ".out.partial/stale").touch()
    with atomic_folder(tmp_path / "out") as draft:
        (draft / "new").touch()
        with pytest.raises(DataError, match="another job"), atomic_folder(tmp_path / "out"):
            pass
    assert [path.name for path in sorted(tmp_path.rglob("*"))] == ["out", "new"]
