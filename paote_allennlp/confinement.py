"""The rule that a stored model is data: it names registered parts, and reads its own files only.

AllenNLP's side of the rule is in `compat/archives.py`.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from paote_allennlp.errors import DataError

_named: ContextVar[tuple[object, ...] | None] = ContextVar("named", default=None)
_CHECKSUM = re.compile("[0-9a-f]{30}")


@contextmanager
def confined(named: Iterable[object] = ()) -> Iterator[None]:
    """Marks a block that builds from a stored config. `named` are settings that the user gave."""
    token = _named.set((*(_named.get() or ()), *named))
    try:
        yield
    finally:
        _named.reset(token)


def is_confined() -> bool:
    return _named.get() is not None


def is_named(setting: object) -> bool:
    """Tells whether the user gave this very setting, in an override or as `PAOTE_ENCODER`."""
    return setting in (*(_named.get() or ()), os.environ.get("PAOTE_ENCODER", ""))


def is_stored(path: Path, source: str) -> bool:
    """Tells whether a run has stored a file yet. A stored model may not fetch one that it lacks."""
    if is_confined() and not path.exists():
        raise DataError(f"the model has no copy of {source!r:.200}, and reads nothing outside it")
    return path.exists()


def refuse_outside_links(folder: Path) -> None:
    """Lets a link leave the folder only for a file that is named by its checksum.

    DVC, git-annex and the Hub's cache store files so, and a stranger cannot guess such a name.
    """
    root = folder.resolve()
    for link in filter(Path.is_symlink, folder.rglob("*")):
        if not link.exists():
            raise DataError(f"{link} is a symbolic link to {link.readlink()}, which is not there")
        target = link.resolve()
        if not (
            target.is_relative_to(root) or (target.is_file() and _CHECKSUM.search(target.name))
        ):
            raise DataError(
                f"{link} is a symbolic link to {target}, outside the model. If that is meant, "
                "copy the folder with the files in place of the links, as `cp -RL` does"
            )
